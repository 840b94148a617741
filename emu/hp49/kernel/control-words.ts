import { ADDRESS_MASK } from '../../cpu/saturn/bus.ts';
import { Prologue } from '../objects.ts';
import { Crash, ErrorCode, RplError } from './errors.ts';
import { itemsOf } from './object-words.ts';
import type { Rpl } from './rpl.ts';
import type { Action, Services } from './service.ts';

export const ERRTRAP = 0x04eb8;

const skip: Action = (rpl) => void rpl.takeNext();
const leave = (rpl: Rpl): void => void (rpl.registers.d0 = rpl.popReturn());
const raise =
  (code?: number): Action =>
  () => {
    throw new RplError(code);
  };

/** Leaves the current program, and runs its next object last of all. */
function cola(rpl: Rpl): void {
  const object = rpl.takeNext();
  leave(rpl);
  rpl.evaluate(object);
}

/** The start of a loop's body is on the return stack. */
function again(rpl: Rpl): void {
  leave(rpl);
  rpl.pushReturn(rpl.registers.d0);
}

function loopAt(rpl: Rpl, depth: number): Rpl['loops'][number] {
  const loop = rpl.loops.at(-depth);
  if (!loop) throw new Crash('a loop word has run outside any DO');
  return loop;
}

function advanceLoop(rpl: Rpl, step: number): void {
  const loop = loopAt(rpl, 1);
  loop.index = (loop.index + step) & ADDRESS_MASK;
  if (loop.index < loop.stop) return again(rpl);
  rpl.loops.pop();
  rpl.popReturn();
}

function bind(rpl: Rpl, names: number[]): void {
  rpl.checkRoom(1 + names.length);
  rpl.frames.push(rpl.popMany(names.length).flatMap((value, index) => [names[index], value]));
}

/** The frame that holds a local variable, and the place of its value there. */
export function findLocal(rpl: Rpl, name: number): [frame: number[], index: number] | undefined {
  const wanted = rpl.ram.readName(name + 5);
  for (const frame of rpl.frames.toReversed()) {
    for (let index = frame.length - 1; index > 0; index -= 2) {
      rpl.clock.spend(100 + 12 * rpl.ram.read(frame[index - 1] + 5, 2));
      if (rpl.ram.readName(frame[index - 1] + 5) === wanted) return [frame, index];
    }
  }
  return undefined;
}

/** The same for the innermost frame's nth variable, counting from the last that was bound. */
function numberedLocal(rpl: Rpl): [frame: number[], index: number] {
  const frame = rpl.frames.at(-1) ?? [];
  const index = frame.length + 1 - 2 * rpl.popInteger();
  if (frame[index] === undefined) throw new Crash('there is no such local variable');
  return [frame, index];
}

export const CONTROL_WORDS: Services = {
  '0312B SEMI': leave,
  '06E8E NOP': () => {},
  '389B9 x<<': 'NOP',
  '389D4 x>>': 'NOP',
  '06F8E EVAL': (rpl) => rpl.evaluate(rpl.pop()),
  '262FB COMPEVAL': (rpl) => {
    const object = rpl.pop();
    if ([Prologue.List, Prologue.Algebraic].includes(rpl.ram.read(object))) rpl.call(object + 5);
    else rpl.evaluate(object);
  },
  "06E97 '": (rpl) => rpl.push(rpl.takeNext()),
  '06FD1 COLA': cola,
  '0714D SKIP': skip,
  '06FB7 RDROP': (rpl) => void rpl.popReturn(),

  '34A22 IT': (rpl) => void (rpl.popFlag() || rpl.takeNext()),
  '0712A ?SKIP': 'NOT IT',
  '34B3E ITE': (rpl) => {
    if (!rpl.popFlag()) return void rpl.takeNext();
    const object = rpl.takeNext();
    rpl.takeNext();
    rpl.evaluate(object);
  },
  '35C54 #=ITE': '#= ITE',
  '36F15 #0=ITE': '#0= ITE',
  '34AA1 ?SEMI': (rpl) => void (rpl.popFlag() && leave(rpl)),
  '34A92 NOT?SEMI': 'NOT ?SEMI',
  '349F9 case': (rpl) => void (rpl.popFlag() ? cola(rpl) : rpl.takeNext()),
  '3495D casedrop': (rpl) => {
    if (!rpl.popFlag()) return void rpl.takeNext();
    rpl.pop();
    cola(rpl);
  },
  '34A13 NOTcase': 'NOT case',
  '348D2 #=case': '#= case',
  '36D9E #<>case': '#<> case',
  '36D76 #<case': '#< case',
  '36DCB #>case': '#> case',
  '348FC #0=case': '#0= case',
  '348E2 OVER#=case': 'OVER #= case',
  '34939 #=casedrop': 'OVER #= casedrop',

  '071A2 BEGIN': (rpl) => rpl.pushReturn(rpl.registers.d0),
  '071AB AGAIN': again,
  '071E5 REPEAT': again,
  '071C8 UNTIL': (rpl) => void (rpl.popFlag() ? rpl.popReturn() : again(rpl)),
  '071EE WHILE': (rpl) => {
    if (rpl.popFlag()) return;
    rpl.popReturn();
    rpl.takeNext();
    rpl.takeNext();
  },
  '073F7 DO': (rpl) => {
    rpl.checkRoom();
    rpl.loops.push({ index: rpl.popInteger(), stop: rpl.popInteger() });
    rpl.pushReturn(rpl.registers.d0);
  },
  '073C3 ZERO_DO': '0 DO',
  '073CE ONE_DO': '1 DO',
  '073DB #1+_ONE_DO': '#1+ 1 DO',
  '07334 LOOP': (rpl) => advanceLoop(rpl, 1),
  '073A5 +LOOP': (rpl) => advanceLoop(rpl, rpl.popInteger()),
  '07221 INDEX@': (rpl) => rpl.pushInteger(loopAt(rpl, 1).index),
  '07258 JINDEX@': (rpl) => rpl.pushInteger(loopAt(rpl, 2).index),
  '07249 ISTOP@': (rpl) => rpl.pushInteger(loopAt(rpl, 1).stop),
  '07295 ISTOPSTO': (rpl) => void (loopAt(rpl, 1).stop = rpl.popInteger()),
  '3709B ExitAtLOOP': '0 ISTOPSTO',

  '074D0 BIND': (rpl) => bind(rpl, itemsOf(rpl, rpl.pop())),
  '074E4 DOBIND': (rpl) => bind(rpl, rpl.popMany(rpl.popInteger())),
  '07497 ABND': (rpl) => void rpl.frames.pop(),
  '075A5 GETLAM': (rpl) => {
    const [frame, index] = numberedLocal(rpl);
    rpl.push(frame[index]);
  },
  '075E9 PUTLAM': (rpl) => {
    const [frame, index] = numberedLocal(rpl);
    frame[index] = rpl.pop();
  },
  '34616 1GETLAM': '1 GETLAM',
  '34620 2GETLAM': '2 GETLAM',
  '3462A 3GETLAM': '3 GETLAM',
  '34634 4GETLAM': '4 GETLAM',
  '34611 1PUTLAM': '1 PUTLAM',
  '3461B 2PUTLAM': '2 PUTLAM',
  '34625 3PUTLAM': '3 PUTLAM',
  '3462F 4PUTLAM': '4 PUTLAM',

  '04E5E ERRSET': (rpl) => {
    rpl.checkRoom();
    rpl.traps.push({ loops: rpl.loops.length, frames: rpl.frames.length });
  },
  '04EB8 ERRTRAP': (rpl) => {
    rpl.traps.pop();
    rpl.takeNext();
  },
  '04ED1 ERRJMP': raise(),
  '04CE6 ERROR@': (rpl) => rpl.pushInteger(rpl.lastError.code),
  '262E2 SETSTACKERR': raise(ErrorCode.TooFewArguments),
  '262DD SETTYPEERR': raise(ErrorCode.BadType),
  '262D8 SETSIZEERR': raise(ErrorCode.BadValue),
  '25EAE DO#EXIT': (rpl, system) => raise(rpl.popInteger())(rpl, system),
  '25EAF DO$EXIT': (rpl) => {
    throw new RplError(ErrorCode.Custom, rpl.popString());
  },
};
