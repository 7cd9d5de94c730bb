; Routines that leave their own code in many ways. `start` calls one on line 10 of each frame, where no cycle is stolen.
        * = $c000
start:  sei
frame:  lda #10
-       cmp $d012
        bne -
        bit $d011
        bmi -
job:    jsr counted
-       lda $d012
        cmp #10
        beq -
        jmp frame

laps:   .byte 10
counted:
        ldx laps
-       dex
        bne -
        rts
counted_end:

short:  rts
slow:   ldx #40                 ; 207 cycles
-       dex
        bne -
        rts

tail:   jmp slow
tail_end:
        nop
clears: lda #147
        jmp $ffd2
clears_end:

dispatches:
        lda #>(slow - 1)
        pha
        lda #<(slow - 1)
        pha
        rts
dispatches_end:

saves:  pha
        pha
        pha
pulls:  pla
        pla
        pla
        jsr short
        jsr slow
        rts
pulls_end:

resets: ldx #$ff
        txs
        jsr short
        jsr slow
        jmp frame
resets_end:

hangs:  jmp hangs
hangs_end:

waits:  lda #40
-       cmp $d012
        bne -
waited: rts

; A raster interrupt on line 10. Its handler lets another in on line 11.
nested: sei
        lda #$7f
        sta $dc0d
        lda #$1b
        sta $d011
        lda #1
        sta $d01a
        jsr arm_first
        asl $d019
        cli
-       jmp -

arm_first:
        lda #<first
        sta $0314
        lda #>first
        sta $0315
        lda #10
        sta $d012
        rts

first:  asl $d019
        lda #<second
        sta $0314
        lda #>second
        sta $0315
        lda #12
        sta $d012
        cli
        jsr slow
        jsr slow
        jmp $ea31
first_end:

second: asl $d019
        jsr arm_first
        jmp $ea81
second_end:
