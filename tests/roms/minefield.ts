/** The rules that both DOS Minesweepers share, on boards that are arrays of one character a cell. */
export class Minefield {
  constructor(width, height, isMine) {
    Object.assign(this, { width, height });
    this.cells = [...Array(width * height).keys()];
    this.mines = this.cells.filter(isMine);
    this.safe = this.cells.filter((cell) => !isMine(cell));
  }

  around(cell) {
    const [x, y] = [cell % this.width, Math.floor(cell / this.width)];
    const isNear = (other) =>
      Math.abs((other % this.width) - x) <= 1 && Math.abs(Math.floor(other / this.width) - y) <= 1;
    return this.cells.filter((other) => other !== cell && isNear(other));
  }

  count(cell) {
    return this.around(cell).filter((other) => this.mines.includes(other)).length;
  }

  /** The board after a safe cell is uncovered. `#` is a covered cell with no mark. */
  uncovered(board, start, blank) {
    const after = [...board];
    for (const queue = [start]; queue.length > 0;) {
      const cell = queue.pop();
      if (after[cell] !== '#') continue;
      after[cell] = String(this.count(cell) || blank);
      if (after[cell] === blank) queue.push(...this.around(cell));
    }
    return after;
  }
}
