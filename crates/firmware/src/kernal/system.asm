; Start-up, the clock, and BASIC's two printing routines.

        * = $ecb9
vic_defaults:
        .fill 17, 0
        .byte $9b, $37, 0, 0, 0, $c8, 0, $15, $0f, 0, 0, 0, 0, 0, 0
        .byte 14, 6, 1, 2, 3, 4, 0, 1, 2, 3, 4, 5, 6, 7, 12

        * = $eebb

; Where the machine is switched on. The variables are zero but for `is_pal`, and the screen is blank.
power_on:
        jsr reset_io
        jsr reset_vectors
        lda #$04
        sta screen_page
        jsr reset_vic
        jsr reset_keyboard
        lda #14
        sta colour
        jsr map_rows
        jsr home

; What is left of BASIC: interrupts go on, and nothing else happens.
ready:  cli
@idle:  jmp @idle

; Stops the CIAs, starts the system's 60 Hz interrupt, and banks in the ROMs and I/O.
; Clobbers A, X, Y.
reset_io:
        ldx #io_values - io_registers - 1
@next:  ldy io_registers,x
        lda io_values,x
        sta CIA1,y
        sta CIA2,y
        dex
        bpl @next
        stx CIA1 + 2
        lda #$7f
        sta CIA1
        lda #$07
        sta CIA2
        lda #$3f
        sta CIA2 + 2
        lda #$17                ; the serial bus idles with its clock line held
        sta CIA2
        lda #0
        sta SID_VOLUME
        lda #$e7
        sta PORT
        lda #$2f
        sta PORT_DIRECTION
        ldx is_pal
        beq @set
        ldx #2
@set:   lda jiffy_lengths,x
        sta CIA1 + 4
        lda jiffy_lengths + 1,x
        sta CIA1 + 5
        lda #$81
        sta CIA1 + 13
        lda #$11
        sta CIA1 + 14
        rts

io_registers:
        .byte 3, 14, 15, 13
io_values:
        .byte $00, $08, $08, $7f
jiffy_lengths:
        .word $4295, $4025

; Clears the variables, as a cartridge asks at its start.
; Clobbers A, X, Y.
reset_memory:
        ldy is_pal
        lda #0
        tax
@next:  sta.abs $0002,x
        sta $0200,x
        sta $0300,x
        inx
        bne @next
        sty is_pal
        lda #$04
        sta screen_page
        rts

; Clobbers A, X.
reset_vectors:
        ldx #31
@next:  lda default_vectors,x
        sta irq_vector,x
        dex
        bpl @next
        rts

; Clobbers A, X.
reset_vic:
        ldx #46
@next:  lda vic_defaults,x
        sta VIC,x
        dex
        bpl @next
        rts

; Advances the clock, which starts again after 24 hours, and notes the row of the STOP key.
; Clobbers A, X, Y.
count_jiffy:
        lda CIA1 + 1
        sta stop_row
        ldx #2
@carry: inc jiffies,x
        bne @check
        dex
        bpl @carry
@check: lda jiffies + 1
        cmp #$1a
        lda jiffies
        sbc #$4f
        bcc @done
        lda #0
        sta jiffies
        sta jiffies + 1
        sta jiffies + 2
@done:  rts

; Out: the clock in A (lowest byte), X and Y.
read_time:
        sei
        ldy jiffies
        ldx jiffies + 1
        lda jiffies + 2
        cli
        rts

; In: the clock in A (lowest byte), X and Y.
set_time:
        sei
        sty jiffies
        stx jiffies + 1
        sta jiffies + 2
        cli
        rts

; Prints up to 255 characters, as far as a zero or a quotation mark.
; In: the address in A (low) and Y. Clobbers A, Y.
print_text:
        sta text
        sty text + 1
        ldy #0
@next:  lda (text),y
        beq @done
        cmp #$22
        beq @done
        jsr $ffd2
        iny
        cpy #255
        bne @next
@done:  rts

; Prints an unsigned number in decimal.
; In: the number in A (high) and X. Clobbers A, X, Y.
print_number:
        sta number
        stx number + 1
        lda #0
        pha                     ; marks the end of the digits, which come out lowest first
@digit: lda #0
        ldx #16
@bit:   asl number + 1
        rol number
        rol
        cmp #10
        bcc @less
        sbc #10
        inc number + 1
@less:  dex
        bne @bit
        ora #$30
        pha
        lda number
        ora number + 1
        bne @digit
        pla
@print: jsr $ffd2
        pla
        bne @print
        rts
