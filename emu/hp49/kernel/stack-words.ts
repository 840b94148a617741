import { FALSE, TRUE } from './constants.ts';
import { ErrorCode, RplError } from './errors.ts';
import type { Action, Services } from './service.ts';

/** A word that rearranges the top levels, as in `ab ba`. The top is on the right. */
function shuffle(picture: string): Action {
  const [before, after] = picture.split(' ');
  return (rpl) => {
    const objects = rpl.popMany(before.length);
    rpl.pushMany(Array.from(after, (letter) => objects[before.indexOf(letter)]));
  };
}

/** A word that takes a count, and rearranges that many levels. */
function counted(rearrange: (objects: number[]) => number[]): Action {
  return (rpl) => rpl.pushMany(rearrange(rpl.popMany(rpl.popInteger())));
}

function needs(count: number): Action {
  return (rpl) => {
    if (rpl.depth < count) throw new RplError(ErrorCode.TooFewArguments);
  };
}

function logic(combine: (left: boolean, right: boolean) => boolean): Action {
  return (rpl) => rpl.pushFlag(combine(rpl.popFlag(), rpl.popFlag()));
}

export const STACK_WORDS: Services = {
  '03188 DUP': shuffle('a aa'),
  '031AC 2DUP': shuffle('ab abab'),
  '35CE0 DUPDUP': shuffle('a aaa'),
  '03244 DROP': shuffle('a '),
  '03258 2DROP': shuffle('ab '),
  '341D2 3DROP': shuffle('abc '),
  '341D7 4DROP': shuffle('abcd '),
  '03223 SWAP': shuffle('ab ba'),
  '35018 2SWAP': shuffle('abcd cdab'),
  '032C2 OVER': shuffle('ab aba'),
  '37046 2OVER': shuffle('abcd abcdab'),
  '03295 ROT': shuffle('abc bca'),
  '3422B UNROT': shuffle('abc cab'),
  '3421A SWAPDROP': shuffle('ab b'),
  '3576E SWAPDUP': shuffle('ab baa'),
  '3457F SWAPOVER': shuffle('ab bab'),
  '35D6C OVERSWAP': shuffle('ab aab'),
  '357CE DROPDUP': shuffle('ab aa'),
  '341A8 ROTDROP': shuffle('abc bc'),
  '3416E ROTSWAP': shuffle('abc bac'),
  '343BD ROTROT2DROP': shuffle('abc c'),
  '34485 3PICK': '3 PICK',
  '3448A 4PICK': '4 PICK',
  '3448F 5PICK': '5 PICK',
  '3423A 4ROLL': '4 ROLL',
  '34331 4UNROLL': '4 UNROLL',
  '032E2 PICK': (rpl) => rpl.push(rpl.level(rpl.popInteger())),
  '03325 ROLL': counted((objects) => [...objects.slice(1), ...objects.slice(0, 1)]),
  '0339E UNROLL': counted((objects) => [...objects.slice(-1), ...objects.slice(0, -1)]),
  '031D9 NDUP': counted((objects) => [...objects, ...objects]),
  '0326E NDROP': counted(() => []),
  '0314C DEPTH': (rpl) => rpl.pushInteger(rpl.depth),

  '262B0 CK0': needs(0),
  '262B5 CK1': needs(1),
  '262BA CK2': needs(2),
  '26292 CK0NOLASTWD': needs(0),
  '26297 CK1NOLASTWD': needs(1),
  '2629C CK2NOLASTWD': needs(2),

  '03A81 TRUE': (rpl) => rpl.push(TRUE),
  '03AC0 FALSE': (rpl) => rpl.push(FALSE),
  '03AF2 NOT': (rpl) => rpl.pushFlag(!rpl.popFlag()),
  '03B46 AND': logic((left, right) => left && right),
  '03B75 OR': logic((left, right) => left || right),
  '03ADA XOR': logic((left, right) => left !== right),
  '2812F SWAPTRUE': 'SWAP TRUE',
  '35280 DROPTRUE': 'DROP TRUE',
  '35289 DROPFALSE': 'DROP FALSE',
  '03B2E EQ': (rpl) => rpl.pushFlag(rpl.pop() === rpl.pop()),
  '03B97 EQUAL': (rpl) => rpl.pushFlag(rpl.nibblesOf(rpl.pop()).join() === rpl.nibblesOf(rpl.pop()).join()),
};
