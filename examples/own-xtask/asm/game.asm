; Bounces a block once a second. The build step gives FRAMES, CAPTION and the table `bounce`.

        .include "c64.inc"
        .basic_start main

FLOOR = 229

.proc main
        ldx #0
@print  lda caption,x
        jsr CHROUT
        inx
        cpx #caption_end - caption
        bne @print

        lda #block / 64
        sta SPRITE_POINTERS
        lda #172
        sta VIC_SPRITE0_X
        lda #1
        sta VIC_SPRITE_ENABLE

@second ldx #FRAMES - 1
@frame  lda #251
@wait   cmp VIC_RASTER
        bne @wait
@leave  cmp VIC_RASTER
        beq @leave
        lda #FLOOR
        sec
        sbc bounce,x
        sta VIC_SPRITE0_Y
        dex
        bpl @frame
        bmi @second
.endproc

caption:
        .text CAPTION
caption_end:

        .segment "sprites", align=64, vic_bank=0
block:  .fill 63, $ff
