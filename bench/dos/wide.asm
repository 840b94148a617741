; A program with no inner loop, like a compiler: 8,000 instructions in 400 routines, which keep their variables
; in stack frames, branch on their data and call each other. Its time is spread evenly over all of them.
%ifndef ITER
%define ITER 40000
%endif
%define ROUTINES 400
%define LEAVES 40               ; the last routines, which call no other
        cpu 286
        org 100h
        mov bx,1
        mov cx,ITER
pass:   mov si,table
.next:  push bx
        call [si]
        add bx,ax
        add si,2
        cmp si,table+2*(ROUTINES-LEAVES)
        jb .next
        loop pass
        mov bp,bx
        jmp finish

%assign n 0
%rep ROUTINES
routine%[n]:
        push bp
        mov bp,sp
        sub sp,4
        mov ax,[bp+4]
        mov di,records+8*(n*7 % 64)
        add ax,[di+2*(n % 4)]
        mov [bp-2],ax
        test al,15<<(n % 5)
        jnz .common
        xor word [di],n*157
        rol word [bp-2],1
.common:
%if n < ROUTINES-LEAVES
  %assign callee ROUTINES-1-n % LEAVES
        push word [bp-2]
        call routine%[callee]
%endif
        xor ax,n*97
        mov [bp-4],ax
        add ax,[bp-2]
        mov [di+6],ax
        leave
        ret 2
  %assign n n+1
%endrep

table:
%assign n 0
%rep ROUTINES-LEAVES
        dw routine%[n]
  %assign n n+1
%endrep

%include "common.inc"
records: times 8*64 db 0
