; Data under I/O, and stores to it and to the chips above it.
        * = $1000
to_sid: lda #$11
        sta $d404
        rts
to_mirror:
        lda #$12
        sta $d424
        rts
to_ram: lda #$34
        sta $01
        sta text + 4
        sta blank
        lda #$37
        sta $01
        rts

        * = $d400
text:   .byte 1, 2, 3, 4, 5, 6, 7, 8
text_end:
blank:  .byte 0, 0, 0, 0
