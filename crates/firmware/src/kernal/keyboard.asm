; The keyboard. Its routines follow those of system.asm.

; Clobbers A.
reset_keyboard:
        lda #10
        sta buffer_size
        lda #NO_KEY
        sta key
        sta last_key
        lda #$ff
        sta stop_row
        rts

; Finds the key that is down, and puts its character in the buffer when it is new or repeats.
; Clobbers A, X, Y.
scan_keyboard:
        lda #NO_KEY
        sta key
        ldx #0
        stx modifiers
        stx CIA1
        lda CIA1 + 1
        cmp #$ff
        beq @scanned
        lda #$fe
@row:   sta CIA1
        pha
        lda CIA1 + 1
        ldy #8
@bit:   lsr
        bcs @up
        pha
        lda plain_keys,x
        cmp #3                  ; STOP is the one code below 5 that is no modifier
        beq @key
        cmp #5
        bcs @key
        ora modifiers
        sta modifiers
        bcc @noted
@key:   stx key
@noted: pla
@up:    inx
        dey
        bne @bit
        pla
        sec
        rol
        bcs @row
@scanned:
        lda #$7f                ; the STOP key's row stays selected
        sta CIA1
        ldx key
        cpx last_key
        stx last_key
        beq @held
        lda #16
        sta repeat_delay
        lda #4
        sta repeat_speed
        bne @type
@held:  cpx #NO_KEY
        beq @done
        bit repeat_mode
        bmi @repeat
        bvs @done
        lda plain_keys,x
        cmp #$20
        beq @repeat
        cmp #$14
        beq @repeat
        cmp #$1d
        beq @repeat
        cmp #$11
        bne @done
@repeat:
        lda repeat_delay
        beq @again
        dec repeat_delay
        rts
@again: dec repeat_speed
        bne @done
        lda #4
        sta repeat_speed
        lda keys_waiting
        bne @done
@type:  cpx #NO_KEY
        beq @done
        lda modifiers
        cmp #4
        bcc @table
        lda #3
@table: asl
        tax
        lda key_tables,x
        sta key_table
        lda key_tables + 1,x
        sta key_table + 1
        ldy key
        lda (key_table),y
        cmp #$ff
        beq @done
        ldx keys_waiting
        cpx buffer_size
        bcs @done
        sta key_buffer,x
        inc keys_waiting
@done:  rts

; Out: the next character in A and the flags, or 0; carry clear. Clobbers X, Y.
get_key:
        lda keys_waiting
        beq @done
        sei
        ldy key_buffer
        dec keys_waiting
        ldx #0
@move:  cpx keys_waiting
        beq @moved
        lda key_buffer + 1,x
        sta key_buffer,x
        inx
        bne @move
@moved: tya
        cli
@done:  clc
        rts

; Out: Z set, and the buffer emptied, if STOP is down. Clobbers A.
test_stop:
        lda stop_row
        cmp #$7f
        bne @done
        lda #0
        sta keys_waiting
@done:  rts

key_tables:
        .word plain_keys, shifted_keys, commodore_keys, control_keys

; The characters of the 64 keys and of no key, where programs look for them. $ff is none.
        * = $eb81
plain_keys:
        .byte $14, $0d, $1d, $88, $85, $86, $87, $11, $33, $57, $41, $34, $5a, $53, $45, $01
        .byte $35, $52, $44, $36, $43, $46, $54, $58, $37, $59, $47, $38, $42, $48, $55, $56
        .byte $39, $49, $4a, $30, $4d, $4b, $4f, $4e, $2b, $50, $4c, $2d, $2e, $3a, $40, $2c
        .byte $5c, $2a, $3b, $13, $01, $3d, $5e, $2f, $31, $5f, $04, $32, $20, $02, $51, $03, $ff

        * = $ebc2
shifted_keys:
        .byte $94, $8d, $9d, $8c, $89, $8a, $8b, $91, $23, $d7, $c1, $24, $da, $d3, $c5, $ff
        .byte $25, $d2, $c4, $26, $c3, $c6, $d4, $d8, $27, $d9, $c7, $28, $c2, $c8, $d5, $d6
        .byte $29, $c9, $ca, $30, $cd, $cb, $cf, $ce, $db, $d0, $cc, $dd, $3e, $5b, $ba, $3c
        .byte $a9, $c0, $5d, $93, $ff, $3d, $de, $3f, $21, $5f, $ff, $22, $a0, $ff, $d1, $83, $ff

        * = $ec03
commodore_keys:
        .byte $94, $8d, $9d, $8c, $89, $8a, $8b, $91, $96, $b3, $b0, $97, $ad, $ae, $b1, $ff
        .byte $98, $b2, $ac, $99, $bc, $bb, $a3, $bd, $9a, $b7, $a5, $9b, $bf, $b4, $b8, $be
        .byte $29, $a2, $b5, $30, $a7, $a1, $b9, $aa, $a6, $af, $b6, $dc, $3e, $5b, $a4, $3c
        .byte $a8, $df, $5d, $93, $ff, $3d, $de, $3f, $81, $5f, $ff, $95, $a0, $ff, $ab, $83, $ff

        * = $ec78
control_keys:
        .byte $ff, $ff, $ff, $ff, $ff, $ff, $ff, $ff, $1c, $17, $01, $9f, $1a, $13, $05, $ff
        .byte $9c, $12, $04, $1e, $03, $06, $14, $18, $1f, $19, $07, $9e, $02, $08, $15, $16
        .byte $12, $09, $0a, $92, $0d, $0b, $0f, $0e, $ff, $10, $0c, $ff, $ff, $1b, $00, $ff
        .byte $1c, $ff, $1d, $ff, $ff, $1f, $1e, $ff, $90, $06, $ff, $05, $ff, $ff, $11, $ff, $ff
