; The board and its rules. A cell is known by its address, in BX.

CELLS_PER_MINE  equ     6
STRIDE          equ     LARGEST + 2     ; a border all round spares every test for an edge

; The bits of a cell. Zero is an uncovered cell, and also the border.
MINE            equ     01h
COVERED         equ     02h
MARKED          equ     04h
EXPLODED        equ     08h

MULTIPLIER      equ     25173           ; with an increment of 1, visits every 16-bit number

        section .text

; Starts a game on a board of AL cells a side. Spoils AX, BX, CX, DX and DI.
new_board:
        mov     [side], al
        mul     al
        mov     [cells], ax
        mov     bx, ax
        add     ax, CELLS_PER_MINE / 2
        mov     cl, CELLS_PER_MINE
        div     cl
        cbw
        mov     [mines], ax
        sub     bx, ax
        mov     [covered_safe], bx

        xor     ax, ax
        mov     [marks], ax
        mov     [unmarked_mines], ax
        mov     [moves], ax
        mov     [game_over], al
        mov     di, board
        mov     cx, STRIDE * STRIDE
        rep     stosb
.cover: mov     ax, cx
        call    numbered_cell
        mov     byte [bx], COVERED
        inc     cx
        cmp     cx, [cells]
        jb      .cover

        call    stir_generator
        mov     cx, [mines]
.lay:   call    lay_mine
        loop    .lay
        ret

; Mixes the time of day into the generator. Spoils AX, CX and DX.
stir_generator:
        mov     ah, 2Ch                 ; CX = hours:minutes, DX = seconds:hundredths
        int     21h
        imul    ax, cx, MULTIPLIER
        add     ax, dx
        add     [generator], ax
        ret

; Puts a mine in a random cell that has none. Spoils nothing.
lay_mine:
        pusha
.pick:  imul    ax, [generator], MULTIPLIER
        inc     ax
        mov     [generator], ax
        mul     word [cells]            ; the high word is below the number of cells
        mov     ax, dx
        call    numbered_cell
        test    byte [bx], MINE
        jnz     .pick
        or      byte [bx], MINE
        test    byte [bx], MARKED
        jnz     .done
        inc     word [unmarked_mines]
.done:  popa
        ret

; If nothing is uncovered yet and the unmarked cell BX is a mine, moves that mine elsewhere. Spoils AX.
spare_first_cell:
        mov     ax, [covered_safe]
        add     ax, [mines]
        cmp     ax, [cells]
        jne     .done
        test    byte [bx], MINE
        jz      .done
        call    lay_mine
        and     byte [bx], ~MINE
        dec     word [unmarked_mines]
.done:  ret

; Sets or removes the mark on the covered cell BX. Spoils AX.
toggle_mark:
        mov     ax, 1
        xor     byte [bx], MARKED
        test    byte [bx], MARKED
        jnz     .count
        neg     ax
.count: add     [marks], ax
        test    byte [bx], MINE
        jz      .done
        sub     [unmarked_mines], ax
.done:  ret

; Uncovers cell BX if it is covered, unmarked and safe, and floods from it if no mine is beside it. Spoils AX.
uncover:
        cmp     byte [bx], COVERED
        jne     .done
        mov     byte [bx], 0
        dec     word [covered_safe]
        call    count_mines
        jnz     .done
        push    si
        mov     si, neighbours
.next:  lodsw
        push    bx
        add     bx, ax
        call    uncover
        pop     bx
        cmp     si, neighbours.end
        jb      .next
        pop     si
.done:  ret

; Gives AL = the mines beside cell BX, and the zero flag if there are none. Spoils AH.
count_mines:
        push    si
        push    di
        mov     al, 0
        mov     si, neighbours
.next:  mov     di, [si]
        mov     ah, [bx + di]
        and     ah, MINE
        add     al, ah
        add     si, 2
        cmp     si, neighbours.end
        jb      .next
        pop     di
        pop     si
        test    al, al
        ret

; Gives BX = cell number AX, counted from 0. Spoils AX.
numbered_cell:
        div     byte [side]
        xchg    al, ah

; Gives BX = the cell in column AL, row AH. Spoils nothing else.
cell_at:
        push    ax
        mov     bl, al
        mov     bh, 0
        mov     al, STRIDE
        mul     ah
        add     bx, ax
        add     bx, board + STRIDE + 1
        pop     ax
        ret

        section .data

neighbours:     dw      -STRIDE - 1, -STRIDE, -STRIDE + 1, -1, 1, STRIDE - 1, STRIDE, STRIDE + 1
.end:
generator:      dw      0

        section .bss

side:           resb    1
cells:          resw    1
mines:          resw    1
marks:          resw    1
unmarked_mines: resw    1               ; either of these two at zero is a victory
covered_safe:   resw    1
board:          resb    STRIDE * STRIDE
