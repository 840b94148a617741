; Lines in and text out, through DOS's standard handles.

STANDARD_INPUT  equ     0
STANDARD_OUTPUT equ     1
IS_DEVICE       equ     80h             ; in a handle's device information
LONGEST_LINE    equ     60              ; with its prompt, it fits a row of the screen
TAB             equ     9
CTRL_Z          equ     26

        section .text

; Finds out whether input is typed, and so already on the screen. Spoils AX, BX and DX.
open_console:
        mov     ax, 4400h
        mov     bx, STANDARD_INPUT
        int     21h
        and     dl, IS_DEVICE
        mov     [input_typed], dl
        ret

; Reads a line that ends in CR, LF or both, and gives SI = its text, with a zero after it. One that is too long
; comes back empty. At the end of the input, the program exits. Spoils AX and DI.
read_line:
        mov     di, line
.next:  call    read_character
        jc      .no_more
        xchg    al, [previous]
        mov     ah, al
        mov     al, [previous]
        cmp     ax, CR << 8 | LF
        je      .next
        cmp     al, CR
        je      .end
        cmp     al, LF
        je      .end
        cmp     di, line + LONGEST_LINE
        ja      .next
        stosb
        jmp     .next

.no_more:
        cmp     di, line
        jne     .end                    ; a last line need not have an ending
        say     new_line
        jmp     exit

.end:   mov     byte [di], 0
        mov     si, line
        cmp     byte [input_typed], 0
        jne     .shown
        say     si
        say     new_line
.shown: cmp     di, line + LONGEST_LINE
        jbe     .done
        mov     si, di
.done:  mov     [line_end], di
        ret

; Gives AL = the next character of the input, or sets the carry at its end, from then on. Spoils AH.
read_character:
        cmp     byte [character], CTRL_Z
        je      .end
        pusha
        mov     byte [character], CTRL_Z ; stays there if nothing is read
        mov     ah, 3Fh
        mov     bx, STANDARD_INPUT
        mov     cx, 1
        mov     dx, character
        int     21h
        popa
        mov     al, [character]
        cmp     al, CTRL_Z
        je      .end
        clc
        ret
.end:   stc
        ret

; Moves SI past spaces and tabs. Spoils nothing else.
skip_spaces:
        dec     si
.next:  inc     si
        cmp     byte [si], ' '
        je      .next
        cmp     byte [si], TAB
        je      .next
        ret

; Sets the carry if the line holds more than spaces from SI on.
expect_end:
        call    skip_spaces
        cmp     si, [line_end]
        ret

; Reads a decimal number at SI, after any spaces, and moves past it. Gives it in AL, where 255 stands for anything
; larger, or sets the carry if there is none. Spoils AH.
read_number:
        call    skip_spaces
        push    bx
        push    di
        mov     di, si
        xor     ax, ax
        xor     bx, bx
.digit: mov     bl, [si]
        sub     bl, '0'
        cmp     bl, 9
        ja      .end
        inc     si
        imul    ax, 10
        add     ax, bx
        test    ah, ah
        jz      .digit
        mov     ax, 255
        jmp     .digit
.end:   cmp     di, si                  ; the carry is set if SI has moved
        cmc
        pop     di
        pop     bx
        ret

; Prints the signed number AX. Spoils nothing.
print_number:
        pusha
        mov     bx, 10
        xor     cx, cx
        test    ax, ax
        jns     .divide
        neg     ax
        say     minus_text
.divide:
        xor     dx, dx
        div     bx
        push    dx
        inc     cx
        test    ax, ax
        jnz     .divide
.digit: pop     ax
        add     al, '0'
        call    print_character
        loop    .digit
        popa
        ret

; Prints the text, ended by a zero, whose address was pushed: see `say`. Spoils nothing.
print_text:
        enter   0, 0
        pusha
        mov     dx, [bp + 4]
        mov     di, dx
        mov     al, 0
        mov     cx, -1
        repne   scasb
        not     cx
        dec     cx
        jcxz    .done                   ; to write nothing would cut a file short
        mov     ah, 40h
        mov     bx, STANDARD_OUTPUT
        int     21h
.done:  popa
        leave
        ret     2

; Prints the character AL. Spoils nothing.
print_character:
        pusha
        mov     dl, al
        mov     ah, 02h
        int     21h
        popa
        ret

        section .data

new_line:       db      CR, LF, 0
minus_text:     db      "-", 0
character:      db      0
previous:       db      0

        section .bss

input_typed:    resb    1
line_end:       resw    1
line:           resb    LONGEST_LINE + 2
