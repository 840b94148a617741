import { CONTROL_WORDS } from './control-words.ts';
import { DISPLAY_WORDS } from './display-words.ts';
import { ENTRY_POINTS } from './entry-points.ts';
import { INTEGER_WORDS } from './integer-words.ts';
import { KEY_WORDS } from './key-words.ts';
import { OBJECT_WORDS } from './object-words.ts';
import type { Action, Services } from './service.ts';
import { STACK_WORDS } from './stack-words.ts';
import { VARIABLE_WORDS } from './variable-words.ts';

export interface Service {
  readonly name: string;
  readonly action: Action;
}

const WORD_GROUPS: Readonly<Record<string, Services>> = {
  Stack: STACK_WORDS,
  Integers: INTEGER_WORDS,
  Control: CONTROL_WORDS,
  Objects: OBJECT_WORDS,
  Variables: VARIABLE_WORDS,
  Display: DISPLAY_WORDS,
  'Keys and sound': KEY_WORDS,
};

/** Entries that programs often use and that only the ROM has, so that a message can name them. */
const UNSERVED = `
06AD8 CREATETEMP  0613E GARBAGECOL  06806 ROOM  26721 Shrink$  266FE PUSHhxs  2F7E4 PUSH%  2F899 PUSH%LOOP
2F636 POP1%  2F65E POP2%  06A8E DIV5  2DEAA HXDCW  26F00 DCHXW  26927 MINI_DISP  06992 MOVERSD  06A53 MOVERSU
05981 DoCRC  267B4 GetTimChk  0596D PUSHhxsLoop  2631E CK&DISPATCH0  26328 CK&DISPATCH1  26300 CK1&Dispatch
26305 CK2&Dispatch  3035F %+  3036C %-  303A7 %*  303E9 %/  309AD %RAN  30275 %>  3025C %<  302AC %=  25EAA DECOMP$
25EB1 DO>STR  25F0F a%>$  25F81 $>grob  25F7C $>GROB  2612F SUBGROB  25F0E XYGROBDISP  2EF9F LINEON  25ED4 FlashMsg
2EE61 FlashWarning  2EF5F InputLine  2B475 ParOuterLoop  2EED7 CLKTICKS  05F61 MEM  08696 CREATE  08D92 HOMEDIR
26170 TestSysFlag  2614D SetSysFlag  26044 ClrSysFlag  378FA POS$  052EE >T$  0521F &COMP  395AC xEVAL  3E739 xSTO
3E6F1 xRCL  39725 xDISP  39839 xCLLCD  39819 xWAIT  39765 xBEEP  39854 xKEY  39B58 x+  39CFC x-  39DE8 x*  39F49 x/
3DC3B xDROP  3DBEA xDUP  39705 xSYSEVAL
`;

/** All that the kernel serves, by address. */
export class Catalogue {
  readonly entryPoints = new Map<number, Service>();
  readonly words = new Map<number, Service>();
  private readonly byName = new Map<string, Action>();

  constructor() {
    this.add(ENTRY_POINTS, this.entryPoints);
    for (const group of Object.values(WORD_GROUPS)) this.add(group, this.words);
  }

  /** HP's name for an address, if it is known. */
  nameOf(address: number): string | undefined {
    const unserved = UNSERVED.trim().split(/\s+/);
    const at = unserved.findIndex((word, index) => index % 2 === 0 && parseInt(word, 16) === address);
    return at >= 0 ? unserved[at + 1] : (this.words.get(address) ?? this.entryPoints.get(address))?.name;
  }

  private add(services: Services, table: Map<number, Service>): void {
    for (const [key, definition] of Object.entries(services)) {
      const [address, name] = key.split(' ');
      const action = typeof definition === 'string' ? this.sequence(definition.split(' ')) : definition;
      this.byName.set(name, action);
      table.set(parseInt(address, 16), { name, action });
    }
  }

  private sequence(steps: readonly string[]): Action {
    return (rpl, system) => {
      for (const step of steps) {
        if (/^\d+$/.test(step)) rpl.pushInteger(Number(step));
        else this.byName.get(step)!(rpl, system);
      }
    };
  }
}
