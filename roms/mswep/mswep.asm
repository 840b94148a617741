; Console Minesweeper: the menu and the course of a game.
;
; It talks only through DOS's standard input and output, a line at a time, so either can be a file or a pipe.

        cpu     286
        org     100h

SMALLEST        equ     10
LARGEST         equ     20
LOWER_CASE      equ     20h

CR              equ     13
LF              equ     10

; Prints a text, given by its label. Spoils nothing.
%macro say 1
        push    %1
        call    print_text
%endmacro

        section .text

start:
        cld
        call    open_console
        say     title_text

menu:
        say     menu_text
        call    read_line
        call    skip_spaces
        lodsb
        or      al, LOWER_CASE
        mov     dl, al
        cmp     si, [line_end]
        ja      .hint                   ; the line was empty
        call    expect_end
        jc      .hint
        cmp     dl, 'p'
        je      choose_size
        cmp     dl, 'e'
        je      exit
        cmp     dl, 'i'
        jne     .hint
        say     instructions_text
        jmp     menu
.hint:  say     menu_hint
        jmp     menu

exit:
        mov     ax, 4C00h
        int     21h

choose_size:
        say     size_text
        call    read_line
        call    read_number
        jc      .hint
        call    expect_end
        jc      .hint
        cmp     al, SMALLEST
        jb      .hint
        cmp     al, LARGEST
        jbe     play
.hint:  say     size_hint
        jmp     choose_size

play:
        call    new_board
.show:  call    print_board
.ask:   say     move_text
        call    read_line
        call    parse_move
        mov     dx, move_hint
        jc      .refuse
        mov     dx, range_hint
        cmp     al, [side]
        jae     .refuse
        cmp     ah, [side]
        jae     .refuse
        call    cell_at
        mov     dx, open_hint
        test    byte [bx], COVERED
        jz      .refuse
        jcxz    .uncover
        call    toggle_mark
        jmp     .moved

.uncover:
        mov     dx, marked_hint
        test    byte [bx], MARKED
        jnz     .refuse
        call    spare_first_cell
        test    byte [bx], MINE
        jnz     .lost
        call    uncover

.moved: inc     word [moves]
        mov     dx, won_text
        cmp     word [unmarked_mines], 0
        je      finish
        cmp     word [covered_safe], 0
        je      finish
        jmp     .show

.refuse:
        say     dx
        jmp     .ask

.lost:  inc     word [moves]
        or      byte [bx], EXPLODED
        mov     dx, lost_text

; Shows the whole board, and the result in the text at DX.
finish:
        mov     byte [game_over], 1
        call    print_board
        say     dx
        mov     ax, [moves]
        call    print_number
        mov     dx, moves_text
        dec     ax
        jnz     .count
        mov     dx, one_move_text
.count: say     dx
        jmp     menu

; Reads `X.Y` or `*X.Y` from the line at SI. Gives AL = X, AH = Y and CX = 1 for a mark or else 0,
; or sets the carry. Spoils DL.
parse_move:
        xor     cx, cx
        call    skip_spaces
        cmp     byte [si], '*'
        jne     .column
        inc     si
        inc     cx
.column:
        call    read_number
        jc      .done
        mov     dl, al
        call    skip_spaces
        lodsb
        cmp     al, '.'
        stc
        jne     .done
        call    read_number
        jc      .done
        mov     ah, al
        mov     al, dl
        call    expect_end
.done:  ret

%include "board.inc"
%include "view.inc"
%include "console.inc"

        section .data

title_text:     db      "MSWEP: Minesweeper for the console", CR, LF, 0
menu_text:      db      "(P)lay, (I)nstructions or (E)xit: ", 0
size_text:      db      "Size (10 to 20): ", 0
move_text:      db      "Move: ", 0
won_text:       db      "You win, in ", 0
lost_text:      db      "Boom! You lose, after ", 0
moves_text:     db      " moves.", CR, LF, 0
one_move_text:  db      " move.", CR, LF, 0

menu_hint:      db      "Type P, I or E, then Enter.", CR, LF, 0
size_hint:      db      "Type a number from 10 to 20.", CR, LF, 0
move_hint:      db      "Type X.Y to uncover a cell or *X.Y to mark it, such as 3.5", CR, LF, 0
range_hint:     db      "That is off the grid: see the numbers along its edges.", CR, LF, 0
open_hint:      db      "That cell is already uncovered.", CR, LF, 0
marked_hint:    db      "That cell is marked: remove the mark first.", CR, LF, 0

instructions_text:
        db      CR, LF
        db      "About one cell in six hides a mine. An uncovered cell shows how many of", CR, LF
        db      "its eight neighbours are mines. The first that you uncover is safe.", CR, LF, CR, LF
        db      "   X.Y   uncovers column X, row Y", CR, LF
        db      "  *X.Y   marks that cell as a mine, or removes the mark", CR, LF, CR, LF
        db      "Mark every mine, or uncover every other cell, and you win.", CR, LF
        db      "Uncover a mine and you lose.", CR, LF, CR, LF, 0

        section .bss

moves:          resw    1
game_over:      resb    1
