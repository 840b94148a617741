; Minesweeper in 256 bytes, for VGA mode 13h and a mouse driver.
;
; A cell is known by one word, BX = row:column, both counted from 1. That word is at once an index into the map and,
; doubled, a place for the BIOS cursor, so nothing is ever multiplied by the width of the board.
;
; Throughout: DI = the map, BP = safe cells still covered (mines still to lay, while dealing).

        cpu     286
        org     100h

COLUMNS         equ     19
ROWS            equ     12
CELLS           equ     COLUMNS * ROWS
MINES           equ     30
ONE_AND_ONE     equ     0101h           ; a row and a column

; The bits of a map byte. Zero is an open cell, and also the sentinel all round the board: both are left alone.
MINE            equ     01h             ; lowest, so that a sum of cells counts their mines
COVERED         equ     40h
FLAGGED         equ     80h             ; the sign, so that toggling it also tests it

; Each is drawn in the palette entry 8 below its code.
TILE            equ     0B2h            ; a shaded block, slate
FLAG            equ     '+'             ; purple
STAR            equ     '*'             ; purple
COLOUR_OFFSET   equ     8

MULTIPLIER      equ     25173           ; with an increment of 1, visits every 16-bit number

MOUSE_SHOW      equ     1
MOUSE_HIDE      equ     2
MOUSE_PRESSES   equ     5

start:
        mov     ax, 13h
        int     10h
        xor     ax, ax
        int     33h                     ; reset the mouse, which forgets earlier clicks
        inc     ax                      ; the driver answered FFFFh, so this is 0 in one byte

        mov     ch, 10h                 ; one number serves as the map's address and its length, whatever CL holds
        mov     di, cx
        pusha
        rep     stosb                   ; sentinels everywhere
        popa

        int     1Ah                     ; AH is still 0: DX = timer ticks
        mov     si, dx
        mov     bp, MINES
        mov     cx, CELLS

; Each cell is a mine with the chance (mines left) / (cells left), which lays exactly MINES in one pass.
deal:
        call    locate
        imul    si, MULTIPLIER
        inc     si
        mov     ax, si
        mul     cx                      ; DX = 0 to CX - 1, from the generator's good high bits
        mov     al, COVERED
        cmp     dx, bp
        jae     .lay
        inc     ax                      ; MINE
        dec     bp
.lay:   mov     [bx + di], al
        call    draw_tile
        loop    deal
        mov     bp, CELLS - MINES

play:
        mov     ax, MOUSE_SHOW
        int     33h
.poll:  inc     si                      ; ask about each button in turn
        and     si, 1
        jnz     .ask
        hlt                             ; between rounds, sleep until the mouse or the timer interrupts
.ask:   mov     bx, si
        mov     ax, MOUSE_PRESSES
        int     33h                     ; BX = presses since last asked, at CX, DX
        dec     bx
        js      .poll
        mov     ax, MOUSE_HIDE          ; or the arrow would put back what was under it
        int     33h

        add     cx, 2 * 12              ; a cell takes the clicks within 4 pixels of its character
        shr     cx, 5                   ; the driver counts two to a pixel across
        add     dx, 12
        shr     dx, 4
        mov     bl, cl
        mov     bh, dl

        push    play                    ; both actions return there
        dec     si
        js      uncover

; Sets or clears the flag on cell BX. Spoils AL.
toggle_flag:
        test    byte [bx + di], COVERED
        jz      return
        xor     byte [bx + di], FLAGGED
        mov     al, FLAG
        js      draw
draw_tile:
        mov     al, TILE

; Draws the character AL in cell BX. Spoils nothing.
draw:
        pusha
        push    ax
        imul    dx, bx, 2
        sub     dx, ONE_AND_ONE
        mov     bh, 0
        mov     ah, 02h                 ; place the cursor
        int     10h
        pop     ax
        mov     bl, al
        sub     bl, COLOUR_OFFSET
        mov     ah, 0Eh                 ; teletype
        int     10h
        popa
return: ret

; Uncovers cell BX, unless it is open, flagged or off the board. Does not return if that ends the game.
; Spoils AX, CX and DX; may set SI to its own address, which is what a flood in progress has there.
uncover:
        mov     al, [bx + di]
        cmp     al, COVERED | MINE
        je      lose
        xor     al, COVERED
        jnz     return
        mov     [bx + di], al
        cwd                             ; DL = 0 in one byte: AH is never negative here
        mov     si, add_cell
        call    around
        mov     si, uncover
        mov     al, ' '
        and     dl, 0Fh                 ; of the sum, keep the mines
        jz      .show
        xchg    ax, dx
        or      al, '0'
.show:  call    draw
        dec     bp
        jz      win
        cmp     al, ' '
        jne     return                  ; a blank goes on into `around`, and so floods

; Calls SI for each cell of the 3 by 3 block around BX. The middle one is open by now, so it needs no exception.
; Spoils AX and CX.
around:
        mov     cx, 9
.next:  push    bx
        push    cx
        mov     ax, cx
        dec     ax
        aam     3                       ; a division that leaves row:column
        add     bx, ax
        sub     bx, ONE_AND_ONE
        call    si
        pop     cx
        pop     bx
        loop    .next
        ret

; Adds the map byte of cell BX to DL.
add_cell:
        add     dl, [bx + di]
        ret

; Both endings show the mines that have no flag, as flags or as stars, and leave the picture there.
win:    mov     dl, FLAG
        jmp     show_mines
lose:   mov     dl, STAR
show_mines:
        mov     cx, CELLS
.next:  call    locate
        cmp     byte [bx + di], COVERED | MINE
        jne     .skip
        mov     al, dl
        call    draw
.skip:  loop    .next
        int     20h

; Gives BX = the cell numbered CL, from 1 to CELLS. Spoils AX.
locate:
        mov     al, COLUMNS - 1
        add     al, cl
        aam     COLUMNS
        inc     ax
        xchg    ax, bx
        ret

%if $ - $$ > 256
  %error "The game no longer fits in 256 bytes"
%endif
