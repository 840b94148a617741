@ Sweeper: Minesweeper for RISC OS 3, in at most 1,024 bytes of ARM2 code.
@
@ The whole MODE 13 screen is a grid of tiles, 32 across and 10 pixels a side, numbered from the bottom left.
@ The board, the three buttons and both counters are all tiles, so one routine draws everything and one
@ division finds what was clicked. Each tile has a byte in `cells`. Those outside the board are never
@ COVERED, which is all that keeps clicks, mines and floods on it.

	.equ	OS_CLI, 0x05
	.equ	OS_Byte, 0x06
	.equ	OS_Exit, 0x11
	.equ	OS_Mouse, 0x1C
	.equ	OS_ReadEscapeState, 0x2C
	.equ	OS_Plot, 0x45
	.equ	OS_WriteN, 0x46
	.equ	OS_ConvertInteger2, 0xDA
	.equ	OS_WriteI, 0x100
	.equ	WAIT_FOR_VSYNC, 19
	.equ	ACKNOWLEDGE_ESCAPE, 126

	.equ	CLG, 16				@ VDU codes
	.equ	GCOL, 18
	.equ	MODE, 22
	.equ	DEFINE, 23
	.equ	PLOT, 25
	.equ	MOVE_BY, 0			@ plot codes
	.equ	MOVE_TO, 4
	.equ	RECTANGLE_BY, 97

	.equ	SELECT, 4			@ mouse buttons
	.equ	MENU, 2
	.equ	ADJUST, 1

	.equ	COUNT, 0x0F			@ a cell: the mines beside it, and four flags
	.equ	MINE, 0x10
	.equ	FLAGGED, ADJUST << 5		@ each mark is its button's bit, shifted
	.equ	UNCERTAIN, MENU << 5
	.equ	COVERED, 0x80

	.equ	WIDTH, 0			@ a level
	.equ	HEIGHT, 1
	.equ	MINES, 2

	.equ	COLUMNS, 32
	.equ	TILES, 1024
	.equ	MIDDLE_ROW, 11
	.equ	TOP_ROW, 23 * COLUMNS
	.equ	MINE_COUNTER, TOP_ROW + 1
	.equ	FIRST_BUTTON, TOP_ROW + 14	@ the others are two and four tiles on
	.equ	CLOCK, TOP_ROW + 27
	.equ	DIGITS, 30 * COLUMNS		@ a number's text goes in cells that are off the screen
	.equ	LONGEST_TIME, 999
	.equ	WORKSPACE, 0x10000		@ the cells, with the stack below

	.equ	BLACK, 0b000000			@ colours, as BBGGRR
	.equ	SHADOW, 0b010101
	.equ	GREY, 0b101010
	.equ	WHITE, 0b111111
	.equ	RED, 0b000011
	.equ	GREEN, 0b001100
	.equ	TEAL, 0b010100
	.equ	MINE_GLYPH, 128
	.equ	FLAG_GLYPH, 129

cell	.req	r5				@ the tile being worked on
buttons	.req	r6				@ as last read
safe	.req	r7				@ covered cells without a mine; zero once the game is over
mines	.req	r8				@ mines minus flags
seconds	.req	r9
due	.req	r10				@ when the clock next moves on, or -1 while it is stopped
random	.req	r11
cells	.req	r12

	.global	_start
_start:	mov	cells, #WORKSPACE
	mov	sp, cells
	adr	r0, screen_setup
	mov	r1, #screen_setup_end - screen_setup
	swi	OS_WriteN
	adr	r0, pointer_on
	swi	OS_CLI
	swi	OS_Mouse
	mov	buttons, r2
	mov	r0, #0

@ Starts a game at level r0, from 0 to 2. r3 is the time, which stirs the random numbers.
new_game:
	add	random, random, r3
	adr	r1, levels
	add	r4, r1, r0, lsl #2
	swi	OS_WriteI + CLG
	mov	safe, #0
	mov	cell, #TILES
1:	ldrb	r1, [r4, #WIDTH]
	and	r0, cell, #COLUMNS - 1
	add	r0, r0, r1, lsr #1
	sub	r0, r0, #COLUMNS / 2
	cmp	r0, r1				@ unsigned, so one test covers both edges
	ldrb	r1, [r4, #HEIGHT]
	mov	r0, cell, lsr #5
	add	r0, r0, r1, lsr #1
	sub	r0, r0, #MIDDLE_ROW
	cmplo	r0, r1
	mov	r0, #0
	strb	r0, [cells, cell]
	addlo	safe, safe, #1
	movlo	r0, #COVERED
	bllo	set_cell
	subs	cell, cell, #1
	bne	1b

	ldrb	mines, [r4, #MINES]
	sub	safe, safe, mines
	mov	seconds, mines			@ counts the mines still to lay, and ends at zero
lay_mine:
	ldr	r0, multiplier
	mla	random, r0, random, r0
	mov	cell, random, lsr #22
	ldrb	r0, [cells, cell]
	and	r1, r0, #COVERED | MINE
	teq	r1, #COVERED
	bne	lay_mine
	orr	r0, r0, #MINE
	strb	r0, [cells, cell]
	adr	r4, count_mine
	bl	for_neighbours
	subs	seconds, seconds, #1
	bne	lay_mine

	ldr	cell, first_button
	ldr	r0, level_names
	ldr	r1, raised
2:	bl	draw_tile
	add	cell, cell, #2
	movs	r0, r0, lsr #8
	bne	2b

stop_clock:
	mvn	due, #0
show_counters:
	ldr	cell, first_button
	sub	cell, cell, #FIRST_BUTTON - MINE_COUNTER
	mov	r0, mines
	bl	draw_number
	add	cell, cell, #CLOCK - MINE_COUNTER - 4
	mov	r0, seconds
	bl	draw_number

main_loop:
	mov	r0, #WAIT_FOR_VSYNC
	swi	OS_Byte
	swi	OS_ReadEscapeState
	bcs	quit
	swi	OS_Mouse
	bics	r4, r2, buttons			@ those just pressed
	mov	buttons, r2
	bne	click
	cmp	r3, due
	blo	main_loop
	add	due, due, #100
	add	r0, seconds, #1
	cmp	r0, #LONGEST_TIME + 1
	movlo	seconds, r0
	b	show_counters

quit:	mov	r0, #ACKNOWLEDGE_ESCAPE
	swi	OS_Byte
	swi	OS_WriteI + MODE
	swi	OS_WriteI + 12
	swi	OS_Exit

screen_setup:
	.byte	MODE, 13, 5, GCOL, 0, 128 + TEAL
	.byte	DEFINE, MINE_GLYPH
	.byte	0b00010000
	.byte	0b01010100
	.byte	0b00111000
	.byte	0b11111110
	.byte	0b00111000
	.byte	0b01010100
	.byte	0b00010000
	.byte	0b00000000
	.byte	DEFINE, FLAG_GLYPH
	.byte	0b00001100
	.byte	0b00111100
	.byte	0b11111100
	.byte	0b00111100
	.byte	0b00001100
	.byte	0b00000100
	.byte	0b00011110
	.byte	0b00000000
screen_setup_end:
	.balign	4
pointer_on:
	.asciz	"Pointer"

@ The buttons r4 were pressed at r0, r1, at time r3.
click:	ldr	r2, one_fortieth		@ a tile is 40 OS units a side
	mul	r0, r2, r0
	mul	r1, r2, r1
	mov	r1, r1, lsr #16
	mov	cell, r0, lsr #16
	add	cell, cell, r1, lsl #5
	ldr	r0, first_button
	sub	r0, cell, r0
	mov	r0, r0, ror #1			@ the gaps between the buttons become huge
	cmp	r0, #3
	blo	new_game

	ldrb	r0, [cells, cell]
	teq	safe, #0
	tstne	r0, #COVERED
	beq	main_loop
	cmn	due, #1
	addeq	due, r3, #100
	tst	r4, #SELECT
	bne	select

	tst	r0, #FLAGGED			@ a mark replaces the other kind, or clears its own
	addne	mines, mines, #1
	tst	r4, #ADJUST
	movne	r4, #ADJUST
	bic	r1, r4, r0, lsr #5
	bic	r0, r0, #FLAGGED | UNCERTAIN
	orr	r0, r0, r1, lsl #5
	tst	r0, #FLAGGED
	subne	mines, mines, #1
	bl	set_cell
	b	show_counters

select:	and	r1, r0, #FLAGGED | UNCERTAIN | MINE
	teq	r1, #MINE
	beq	lose
	adr	r4, uncover
	bl	uncover
	teq	safe, #0
	bne	main_loop

	mov	mines, #0			@ won: only mines are still covered, and each gets a flag on green
	mov	r4, #FLAGGED | MINE
	b	finish

lose:	mov	r0, #MINE_GLYPH			@ the mine that went off is on red
	strb	r1, [cells, cell]
	ldr	r1, exploded
	bl	draw_tile
	mov	safe, #0
	mov	r4, #0

@ Uncovers every cell that is still covered, and adds the flags r4 to it.
finish:	mov	cell, #TOP_ROW
1:	ldrb	r0, [cells, cell]
	tst	r0, #COVERED
	and	r0, r0, #MINE | COUNT
	orr	r0, r0, r4
	blne	set_cell
	subs	cell, cell, #1
	bne	1b
	b	stop_clock

@ Adds one to the count of `cell`. Spoils r0.
count_mine:
	ldrb	r0, [cells, cell]
	add	r0, r0, #1
	strb	r0, [cells, cell]
	mov	pc, lr

@ Uncovers `cell` unless it is marked, and floods if no mine is beside it. r4 is this routine. Spoils r0.
uncover:
	ldrb	r0, [cells, cell]
	eor	r0, r0, #COVERED
	cmp	r0, #MINE
	movhs	pc, lr
	stmfd	sp!, {lr}
	sub	safe, safe, #1
	bl	set_cell
	ldmfd	sp!, {lr}
	teq	r0, #0
	movne	pc, lr				@ or else falls through

@ Calls the routine r4 with each of the eight neighbours of `cell`. Spoils r0.
for_neighbours:
	stmfd	sp!, {r1, cell, lr}
	adr	r1, steps
1:	ldrb	r0, [r1], #1
	teq	r0, #0
	ldmeqfd	sp!, {r1, cell, pc}
	add	cell, cell, r0
	sub	cell, cell, #2 * COLUMNS
	adr	lr, 1b
	mov	pc, r4

@ Draws r0 in decimal, to the right of four tiles from `cell`, and moves `cell` past them. Spoils r0 to r2 and r4.
draw_number:
	stmfd	sp!, {lr}
	add	r1, cells, #DIGITS		@ unused cells lie before it, and their zeros draw nothing
	mov	r2, #8
	swi	OS_ConvertInteger2
	sub	r4, r1, #4
	mov	r2, r1
1:	ldrb	r0, [r4], #1
	ldr	r1, lamp
	bl	draw_tile
	add	cell, cell, #1
	teq	r4, r2
	bne	1b
	ldmfd	sp!, {pc}

@ Stores r0 in `cell`, and draws it. Spoils nothing but the flags.
set_cell:
	strb	r0, [cells, cell]
	stmfd	sp!, {r0-r2, lr}
	mov	r2, r0
	ands	r0, r2, #COUNT
	adr	r1, number_inks - 1
	ldrb	lr, [r1, r0]
	addne	r0, r0, #'0'
	tst	r2, #MINE
	movne	r0, #MINE_GLYPH
	movne	lr, #BLACK
	ldr	r1, flat
	orr	r1, r1, lr, lsl #24
	tst	r2, #FLAGGED
	ldrne	r1, cleared
	tst	r2, #COVERED
	movne	r0, #0
	ldrne	r1, raised
	tst	r2, #UNCERTAIN
	movne	r0, #'?'
	tst	r2, #FLAGGED
	movne	r0, #FLAG_GLYPH
	orrne	r1, r1, #RED << 24
	b	1f

@ Draws character r0 on tile `cell`, in the style r1. Spoils nothing but the flags.
draw_tile:
	stmfd	sp!, {r0-r2, lr}
1:	strb	r0, character
	adr	r0, tile + 2			@ the four colours go into the VDU string, one every 15 bytes
	adr	r2, character
2:	strb	r1, [r0], #15
	mov	r1, r1, lsr #8
	cmp	r0, r2
	blo	2b
	mov	r0, #40
	and	r1, cell, #COLUMNS - 1
	mov	r2, cell, lsr #5
	mul	r1, r0, r1
	mul	r2, r0, r2
	mov	r0, #MOVE_TO
	swi	OS_Plot
	adr	r0, tile
	mov	r1, #character + 1 - tile
	swi	OS_WriteN
	ldmfd	sp!, {r0-r2, pc}

	.macro	plot code, x, y
	.byte	PLOT, \code
	.2byte	\x, \y
	.endm

@ Three squares, each smaller than the last, make the bevel.
tile:	.byte	GCOL, 0, 0
	plot	RECTANGLE_BY, 36, 36
	plot	MOVE_BY, -4, 0
	.byte	GCOL, 0, 0
	plot	RECTANGLE_BY, -32, -32
	plot	MOVE_BY, 4, 0
	.byte	GCOL, 0, 0
	plot	RECTANGLE_BY, 28, 28
	plot	MOVE_BY, -28, 0
	.byte	GCOL, 0, 0
character:
	.byte	0

@ The styles of tile: the colours of the lower edge, the upper edge, the face and the character.
	.balign	4
raised:	.byte	SHADOW, WHITE, GREY, BLACK
flat:	.byte	GREY, WHITE, WHITE, BLACK
cleared:
	.byte	SHADOW, WHITE, GREEN, BLACK
exploded:
	.byte	GREY, RED, RED, BLACK
lamp:	.byte	BLACK, BLACK, BLACK, RED

number_inks:
	.byte	0b110000, 0b001000, 0b000011, 0b100001, 0b000110, 0b101000, 0b100010, SHADOW
levels:	.byte	8, 8, 10, 0
	.byte	16, 16, 40, 0
	.byte	30, 16, 99, 0
level_names:
	.asciz	"BIE"
first_button:
	.word	FIRST_BUTTON
one_fortieth:
	.word	0x10000 / 40 + 1
multiplier:
	.word	1664525

@ The way round a cell, each step from the one before, plus two rows so that none is negative.
steps:	.irp	step, -COLUMNS-1, 1, 1, COLUMNS, COLUMNS, -1, -1, -COLUMNS
	.byte	2 * COLUMNS + \step
	.endr
	.byte	0
