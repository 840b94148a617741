/*
 * The x87's forms, in the notation of ../opcodes.ts. The one column of cycles is paced like a Pentium's.
 * A last column gives the registers popped. Undocumented aliases are included, since size-coded programs use them.
 */

/** Where the result goes to ST(i), the encodings of subtraction and division swap with their reverses. */
const arithmetic = (op: string, row: number, reversedRow: number, cycles: number): string => {
  const name = op.slice(1);
  const modrm = (field: number): string => (0xc0 + 8 * field).toString(16);
  return `
D8/${row} ${op} st0,R4 ${cycles}
DC/${row} ${op} st0,R8 ${cycles}
DA/${row} ${op}:fi${name} st0,M4 ${cycles + 4}
DE/${row} ${op}:fi${name} st0,M2 ${cycles + 4}
D8:${modrm(row)}+8 ${op} st0,sti ${cycles}
DC:${modrm(reversedRow)}+8 ${op} sti,st0 ${cycles}
DE:${modrm(reversedRow)}+8 ${op}:f${name}p sti,st0 ${cycles} 1`;
};

const OTHERS = `
D8/2 Fcom st0,R4 3
D8/3 Fcom:fcomp st0,R4 3 1
D8:D0+8 Fcom st0,sti 3
D8:D8+8 Fcom:fcomp st0,sti 3 1
D9/0 Fld R4 2
D9/2 Fst R4 3
D9/3 Fst:fstp R4 3 1
D9/4 Fldenv M 37
D9/5 Fldcw M2 7
D9/6 Fnstenv M 50
D9/7 Fnstcw M2 2
D9:C0+8 Fld sti 2
D9:C8+8 Fxch sti 1
D9:D0 Fnop - 1
D9:D8+8 Fst:fstp sti 2 1
D9:E0 Fchs - 2
D9:E1 Fabs - 2
D9:E4 Ftst - 3
D9:E5 Fxam - 17
D9:E8 Fconstant:fld1 - 2
D9:E9 Fconstant:fldl2t - 4
D9:EA Fconstant:fldl2e - 4
D9:EB Fconstant:fldpi - 4
D9:EC Fconstant:fldlg2 - 4
D9:ED Fconstant:fldln2 - 4
D9:EE Fconstant:fldz - 2
D9:F0 F2xm1 - 40
D9:F1 Fyl2x - 40 1
D9:F2 Fptan - 40
D9:F3 Fpatan - 40 1
D9:F4 Fxtract - 13
D9:F5 Fprem1 - 20
D9:F6 Fdecstp - 1
D9:F7 Fincstp - 1
D9:F8 Fprem - 16
D9:F9 Fyl2xp1 - 40 1
D9:FA Fsqrt - 20
D9:FB Fsincos - 40
D9:FC Frndint - 9
D9:FD Fscale - 20
D9:FE Fsin - 24
D9:FF Fcos - 24
DA/2 Fcom:ficom st0,M4 8
DA/3 Fcom:ficomp st0,M4 8 1
DA:C0+32 Fcmov:fcmov* st0,sti 2
DA:E9 Fcom:fucompp st0,sti 3 2
DB/0 Fld:fild M4 3
DB/1 Fisttp M4 6 1
DB/2 Fst:fist M4 6
DB/3 Fst:fistp M4 6 1
DB/5 Fld R10 3
DB/7 Fst:fstp R10 3 1
DB:C0+32 Fcmov:fcmov* st0,sti 2
DB:E0 Fnop:fneni - 1
DB:E1 Fnop:fndisi - 1
DB:E2 Fnclex - 9
DB:E3 Fninit - 12
DB:E4 Fnop:fsetpm - 1
DB:E8+8 Fcomi:fucomi st0,sti 3
DB:F0+8 Fcomi st0,sti 3
DC/2 Fcom st0,R8 3
DC/3 Fcom:fcomp st0,R8 3 1
DC:D0+8 Fcom st0,sti 3
DC:D8+8 Fcom:fcomp st0,sti 3 1
DD/0 Fld R8 2
DD/1 Fisttp M8 6 1
DD/2 Fst R8 3
DD/3 Fst:fstp R8 3 1
DD/4 Frstor M 75
DD/6 Fnsave M 127
DD/7 Fnstsw M2 2
DD:C0+8 Ffree sti 1
DD:C8+8 Fxch sti 1
DD:D0+8 Fst sti 2
DD:D8+8 Fst:fstp sti 2 1
DD:E0+8 Fcom:fucom st0,sti 3
DD:E8+8 Fcom:fucomp st0,sti 3 1
DE/2 Fcom:ficom st0,M2 8
DE/3 Fcom:ficomp st0,M2 8 1
DE:D0+8 Fcom:fcomp st0,sti 3 1
DE:D9 Fcom:fcompp st0,sti 3 2
DF/0 Fld:fild M2 3
DF/1 Fisttp M2 6 1
DF/2 Fst:fist M2 6
DF/3 Fst:fistp M2 6 1
DF/4 Fbld M10 48
DF/5 Fld:fild M8 3
DF/6 Fbstp M10 148 1
DF/7 Fst:fistp M8 6 1
DF:C0+8 Ffree:ffreep sti 2 1
DF:C8+8 Fxch sti 1
DF:D0+16 Fst:fstp sti 2 1
DF:E0 Fnstsw Aw 2
DF:E8+8 Fcomi:fucomip st0,sti 3 1
DF:F0+8 Fcomi:fcomip st0,sti 3 1`;

/** With the 286's column filled in: it has no x87, and only passes the address on. */
export function x87Forms(): string {
  return [
    arithmetic('Fadd', 0, 0, 3),
    arithmetic('Fmul', 1, 1, 3),
    arithmetic('Fsub', 4, 5, 3),
    arithmetic('Fsubr', 5, 4, 3),
    arithmetic('Fdiv', 6, 7, 19),
    arithmetic('Fdivr', 7, 6, 19),
    OTHERS,
  ]
    .join('')
    .replace(/^\S+ \S+ \S+/gm, '$& 9');
}
