; The Mandelbrot set in the x87's registers, with a sine for each point, as intros draw such things.
; Every value is exact or far from a boundary that matters, so doubles and 80-bit numbers give the same checksum.
%ifndef ITER
%define ITER 60
%endif
        cpu 386
        org 100h
        fninit
        xor bp,bp
        mov di,ITER
frame:  mov word [row],-100
.row:   mov word [column],-220
.point: fild word [row]
        fmul dword [scale]
        fild word [column]
        fmul dword [scale]              ; cx cy
        fldz
        fldz                            ; x y cx cy
        mov cx,16
.step:  fld st0
        fmul st0,st0
        fld st2
        fmul st0,st0                    ; yy xx x y cx cy
        fld st0
        fadd st0,st2
        fcomp dword [limit]
        fnstsw ax
        fsubp st1,st0
        fadd st0,st3
        fxch st1                        ; x x' y cx cy
        fadd st0,st0
        fmul st0,st2
        fadd st0,st4
        fstp st2                        ; x' y' cx cy
        sahf
        ja .done
        loop .step
.done:  fcompp
        fmulp st1,st0
        fsin
        fmul dword [limit]
        fistp word [shade]
        rol bp,1
        add bp,cx
        add bp,[shade]
        inc word [column]
        cmp word [column],100
        jl .point
        inc word [row]
        cmp word [row],100
        jl .row
        add bp,di
        dec di
        jnz frame
%include "common.inc"
scale:  dd 0.0078125
limit:  dd 4.0
row:    dw 0
column: dw 0
shade:  dw 0
