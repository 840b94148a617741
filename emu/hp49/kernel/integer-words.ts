import { ADDRESS_MASK } from '../../cpu/saturn/bus.ts';
import { real, realValue } from './constants.ts';
import type { Rpl } from './rpl.ts';
import type { Action, Services } from './service.ts';

/** A word that takes two system integers, and leaves one or a flag. */
function binary(combine: (left: number, right: number) => number | boolean): Action {
  return (rpl) => {
    const right = rpl.popInteger();
    const result = combine(rpl.popInteger(), right);
    if (typeof result === 'boolean') rpl.pushFlag(result);
    else rpl.pushInteger(result);
  };
}

export function popReal(rpl: Rpl): number {
  return realValue(rpl.ram.readNibbles(rpl.pop() + 5, 16));
}

export const INTEGER_WORDS: Services = {
  '03DBC #+': binary((left, right) => left + right),
  '03DE0 #-': binary((left, right) => left - right),
  '03EC2 #*': binary((left, right) => Math.imul(left, right)),
  '03EF7 #/': (rpl) => {
    const [divisor, dividend] = [rpl.popInteger(), rpl.popInteger()];
    rpl.pushInteger(divisor === 0 ? dividend : dividend % divisor);
    rpl.pushInteger(divisor === 0 ? ADDRESS_MASK : Math.floor(dividend / divisor));
  },
  '03EB1 #AND': binary((left, right) => left & right),
  '35511 #MIN': binary(Math.min),
  '3551D #MAX': binary(Math.max),
  '03DEF #1+': '1 #+',
  '03E0E #1-': '1 #-',
  '03E2D #2+': '2 #+',
  '03E4E #2-': '2 #-',
  '03E6F #2*': 'DUP #+',
  '03E8E #2/': '2 #/ SWAPDROP',

  '03D19 #=': binary((left, right) => left === right),
  '03D4E #<>': binary((left, right) => left !== right),
  '03CE4 #<': binary((left, right) => left < right),
  '03D83 #>': binary((left, right) => left > right),
  '03CA6 #0=': '0 #=',
  '03CC7 #0<>': '0 #<>',
  '352FE #1=': '1 #=',
  '352BD DUP#0=': 'DUP #0=',

  '262F1 COERCE': (rpl) => rpl.pushInteger(Math.max(0, Math.min(Math.round(popReal(rpl)), ADDRESS_MASK))),
  '262F6 UNCOERCE': (rpl) => rpl.pushNew(real(rpl.popInteger())),
};
