; The screen editor. Each row stands alone: two never join into one line of 80 columns.

        * = $e8da
colour_codes:
        .byte $90, $05, $1c, $9f, $9c, $1e, $1f, $9e, $81, $95, $96, $97, $98, $99, $9a, $9b

        * = $ecf0
row_offsets:
        .for index, 0, ROWS - 1
        .byte <(index * COLUMNS)
        .endfor

        * = $f92c

; These three set the screen up, each doing less than the one before. Clobber A, X, Y.
reset_editor:
        jsr reset_vic
        lda #0
        sta font_lock
        lda #14
reset_colour:                   ; In: the text colour in A.
        sta colour
        jsr reset_keyboard
clear_screen:
        jsr map_rows
        ldx #ROWS - 1
@row:   jsr clear_row
        dex
        bpl @row
home:   lda #0
        sta column
        sta row

; Points `row_start` and `row_colours` at the cursor's row.
; Out: the row in X. Clobbers A.
find_cursor:
        ldx row
find_row:
        lda row_offsets,x
        sta row_start
        sta row_colours
        lda row_pages,x
        and #3
        ora screen_page
        sta row_start + 1
        and #3
        ora #>COLOUR_RAM
        sta row_colours + 1
        rts

; Fills in `row_pages`. Clobbers A, X, Y.
map_rows:
        lda #COLUMNS - 1
        sta last_column
        lda screen_page
        ora #$80
        tay
        ldx #0
@row:   sty row_pages,x
        lda row_offsets,x
        cmp #256 - COLUMNS
        bcc @same
        iny
@same:  inx
        cpx #ROWS
        bne @row
        rts

; In: the row in X. Clobbers A, Y.
clear_row:
        jsr find_row
        ldy #COLUMNS - 1
@cell:  jsr clear_cell
        dey
        bpl @cell
        rts

; In: the column in Y. Clobbers A.
clear_cell:
        lda #$20
fill_cell:                      ; In: the screen code in A.
        sta (row_start),y
        lda colour
        sta (row_colours),y
        rts

; With carry clear, moves the cursor to row X and column Y.
; Out: its row in X and its column in Y. Clobbers A.
plot:   bcs @read
        stx row
        sty column
        jsr find_cursor
@read:  ldx row
        ldy column
        rts

; Prints a PETSCII character or obeys a control code. Like Commodore's, it ends by allowing interrupts.
; In: the character in A. Out: carry clear. Preserves A, X, Y.
print:  sta character
        pha
        txa
        pha
        tya
        pha
        jsr obey
        pla
        tay
        pla
        tax
        pla
        clc
        cli
        rts

obey:   lda character
        and #$7f
        cmp #$20
        bcs printable
        cmp #$0d
        beq new_line
        ldx character           ; between quotes and in a gap, a control code shows as a reversed character
        cpx #$14
        beq @gap
        ldy in_quotes
        bne @show
        cpx #$94
        beq @obey
@gap:   ldy inserts
        bne @show
@obey:  jmp control
@show:  cpx #$80
        bcc @shown
        ora #$40
@shown: ora #$80
        bne put

printable:
        lda character
        cmp #$22
        bne @convert
        lda in_quotes
        eor #1
        sta in_quotes
        lda character
@convert:
        cmp #$ff                ; pi
        bne @block
        lda #$de
@block: pha
        rol                     ; the top three bits choose one of the blocks of 32 screen codes
        rol
        rol
        rol
        and #7
        tax
        pla
        and #$1f
        ora code_blocks,x
        ldx reverse
        beq put
        ora #$80
put:    ldx inserts
        beq @fill
        dec inserts
@fill:  ldy column
        jsr fill_cell
cursor_right:
        inc column
        lda column
        cmp #COLUMNS
        bcs next_row
        rts

new_line:
        lda #0
        sta reverse
        sta in_quotes
        sta inserts
next_row:
        lda #0
        sta column
cursor_down:
        ldx row
        cpx #ROWS - 1
        bcs @last
        inc row
        jmp find_cursor
@last:  jmp scroll

control:
        lda character
        ldx #15
@colour:
        cmp colour_codes,x
        bne @other
        stx colour
        rts
@other: dex
        bpl @colour
        ldx #control_routines - control_codes - 1
@find:  cmp control_codes,x
        beq @found
        dex
        bpl @find
        rts
@found: txa
        asl
        tax
        lda control_routines + 1,x
        pha
        lda control_routines,x
        pha
        rts

code_blocks:
        .byte $00, $20, $00, $40, $00, $60, $40, $60
control_codes:
        .byte $11, $91, $1d, $9d, $13, $93, $12, $92, $0e, $8e, $14, $94
control_routines:
        .word cursor_down - 1, cursor_up - 1, cursor_right - 1, cursor_left - 1, home - 1, clear_screen - 1
        .word set_reverse - 1, set_reverse - 1, set_font - 1, set_font - 1, delete - 1, insert - 1

; Out: carry set if the cursor moved.
cursor_left:
        lda column
        beq @wrap
        dec column
        sec
        rts
@wrap:  clc
        lda row
        beq stay
        lda #COLUMNS - 1
        sta column
        sec
cursor_up:
        lda row
        beq stay
        dec row
        jmp find_cursor
stay:   rts

set_reverse:
        lda character
        bpl @set
        lda #0
@set:   sta reverse
        rts

set_font:
        lda VIC_MEMORY
        ora #2
        bit character
        bpl @set
        and #$fd
@set:   sta VIC_MEMORY
        rts

delete: jsr cursor_left
        bcc stay
        ldy column
@cell:  cpy #COLUMNS - 1
        bcs @end
        iny
        lda (row_colours),y
        tax
        lda (row_start),y
        dey
        sta (row_start),y
        txa
        sta (row_colours),y
        iny
        bne @cell
@end:   jmp clear_cell

insert: inc inserts
        ldy #COLUMNS - 1
@cell:  cpy column
        beq @end
        bcc @end
        dey
        lda (row_colours),y
        tax
        lda (row_start),y
        iny
        sta (row_start),y
        txa
        sta (row_colours),y
        dey
        bpl @cell
@end:   jmp clear_cell

; Moves every row up by one, and leaves the cursor on the cleared last row. Clobbers A, X, Y.
scroll: ldx #3                  ; the two pointers are also LOAD's, so a program may be using them
@save:  lda source,x
        pha
        dex
        bpl @save
        ldx #1
@row:   jsr find_row
        lda row_start
        sta source
        sta source_colours
        lda row_start + 1
        sta source + 1
        lda row_colours + 1
        sta source_colours + 1
        dex
        jsr find_row
        ldy #COLUMNS - 1
@cell:  lda (source),y
        sta (row_start),y
        lda (source_colours),y
        sta (row_colours),y
        dey
        bpl @cell
        inx
        inx
        cpx #ROWS
        bne @row
        ldx #0
@restore:
        pla
        sta source,x
        inx
        cpx #4
        bne @restore
        ldx #ROWS - 1
        stx row
        jmp clear_row
