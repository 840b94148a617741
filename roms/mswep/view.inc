; Prints the board. The largest takes 22 lines, which leaves room on the screen for a prompt, a hint and another prompt.

COVERED_SIGN    equ     '#'
MARK_SIGN       equ     '*'
CLEAR_SIGN      equ     '.'
MINE_SIGN       equ     'X'
EXPLODED_SIGN   equ     '@'

        section .text

; Prints the two counts, the guides and the grid. Spoils nothing.
print_board:
        pusha
        say     placed_text
        mov     ax, [mines]
        call    print_number
        say     remaining_text
        sub     ax, [marks]
        call    print_number
        say     corner_text

        mov     al, 0
.guide: call    print_guide
        inc     al
        cmp     al, [side]
        jb      .guide
        say     new_line

        mov     dh, 0
.row:   mov     al, dh
        call    print_guide
        say     edge_text
        mov     dl, 0
.cell:  mov     ax, dx
        call    cell_at
        call    sign_of_cell
        say     gap_text
        call    print_character
        inc     dl
        cmp     dl, [side]
        jb      .cell
        say     new_line
        inc     dh
        cmp     dh, [side]
        jb      .row
        popa
        ret

; Prints the number AL at the right of three columns. Spoils AH.
print_guide:
        cbw
        say     gap_text + 1
        cmp     al, 10
        jae     .digits
        say     gap_text + 1
.digits:
        jmp     print_number

; Gives AL = the character that stands for cell BX. Once the game is over, nothing is hidden. Spoils AH.
sign_of_cell:
        mov     ah, [bx]
        cmp     byte [game_over], 0
        jne     .reveal
        mov     al, MARK_SIGN
        test    ah, MARKED
        jnz     .done
        mov     al, COVERED_SIGN
        test    ah, COVERED
        jnz     .done
.number:
        call    count_mines
        jz      .clear
        add     al, '0'
        ret
.clear: mov     al, CLEAR_SIGN
        ret

.reveal:
        test    ah, MINE
        jz      .number
        mov     al, EXPLODED_SIGN
        test    ah, EXPLODED
        jnz     .done
        mov     al, MARK_SIGN
        test    ah, MARKED
        jnz     .done
        mov     al, MINE_SIGN
.done:  ret

        section .data

placed_text:    db      CR, LF, "Mines placed: ", 0
remaining_text: db      "   Mines remaining: ", 0
corner_text:    db      CR, LF, "     ", 0
edge_text:      db      " |", 0
gap_text:       db      "  ", 0
