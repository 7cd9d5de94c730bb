Up = 1
a_b = 3
        * = $c000
.proc a
b = 4
        rts
.endproc

shift:  lda #0
        sta $c200
        ldx #7
-       sec
        ror $c201
        dex
        bne -
        rts
