import { html, type TemplateResult } from 'lit';
import type { GameName } from '../../session/games.ts';

interface Exhibit {
  readonly title: string;
  readonly machine: string;
  readonly blurb: string;
  readonly controls: Readonly<Record<string, string>>;
  readonly credit: string;
}

export const EXHIBITS: Readonly<Record<GameName, Exhibit>> = {
  diamonds: {
    title: 'Diamonds',
    machine: 'HP 49G',
    blurb: 'Steer a bouncing ball through fifty levels of bricks, brushes, keys and locks.',
    controls: {
      'F1, F6': 'Move left, right',
      Enter: 'Pause',
      '←': 'Restart the level',
      '+/- (W)': 'Sound',
      'ON (Esc)': 'Exit',
    },
    credit: "After Douglas R. Cannon's Diamonds, itself after Oliver Dreer's Macintosh game.",
  },
  sweeper: {
    title: 'Sweeper',
    machine: 'RISC OS, ARM2',
    blurb: 'Minesweeper in 1,024 bytes, with three boards, a counter and a clock.',
    controls: {
      'Left click, tap': 'Uncover',
      'Right click, long press': 'Mark as a mine',
      'Middle click': 'Mark as uncertain',
      'Click B, I or E': 'Start a new game',
    },
    credit: "After Eli-Jean R. Leyssens's entry to the CodeCraft 1K competition.",
  },
  msweep: {
    title: 'msweep',
    machine: 'DOS, 286',
    blurb: 'Minesweeper in 256 bytes, mouse and all.',
    controls: { 'Left click, tap': 'Uncover', 'Right click, long press': 'Set or clear a flag' },
    credit: 'After the 256-byte Minesweeper shown at Lovebyte 2025.',
  },
  mswep: {
    title: 'mswep',
    machine: 'DOS, 286',
    blurb: 'Minesweeper for the console, played by typing.',
    controls: { 'P, I, E': 'Play, instructions, exit', '3.5': 'Uncover column 3, row 5', '*3.5': 'Mark it' },
    credit: "After draevin's console game.",
  },
};

export function cards(): TemplateResult[] {
  return Object.entries(EXHIBITS).map(
    ([game, exhibit]) =>
      html`<article>
        <div class="cover ${game}"><img src="${game}.png" alt="A game of ${exhibit.title}" /></div>
        <h2><a href="#${game}">${exhibit.title}</a><small>${exhibit.machine}</small></h2>
        ${about(exhibit)}
      </article>`,
  );
}

export function about({ blurb, controls, credit }: Exhibit): TemplateResult {
  return html`<p>${blurb}</p>
    <dl>
      ${Object.entries(controls).map(
        ([input, effect]) =>
          html`<dt>${input}</dt>
            <dd>${effect}</dd>`,
      )}
    </dl>
    <p class="credit">${credit}</p>`;
}
