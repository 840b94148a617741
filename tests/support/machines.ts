/** For each machine: a program that takes input, and something that a user might do to it. */
export const PLAYS = {
  dos: {
    game: 'msweep',
    act: ({ mouse }, n) => mouse.click(n % 320, n % 200, n % 4 ? 'right' : 'left'),
  },
  riscos: {
    game: 'sweeper',
    act: ({ mouse }, n) => mouse.click(120 + (n % 80), 105 + (n % 77), ['left', 'middle', 'right'][n % 3]),
  },
  hp49: {
    game: 'diamonds',
    act: ({ keyboard }, n) => keyboard.press(['F1', 'F1', 'F2', 'enter', '+/-'][n % 5]),
  },
};
