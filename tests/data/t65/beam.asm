; Two raster interrupts a frame: `top` on line 60, and a handler of the test's choice on line 100.
        * = $c000
start:  sei
        lda #$7f
        sta $dc0d
        lda $dc0d
        lda #$1b
        sta $d011
        lda #1
        sta $d01a
        sta $d015
        jsr arm_top
        asl $d019
        cli
-       jmp -

chosen: .word top
until:  .byte 0                 ; The line to which the chosen handler works.
place:  .byte 0                 ; Where it puts the sprite.
first:  .byte 70                ; Where `top` puts it.
frames: .byte 0

arm_top:
        lda #60
        ldx #<top
        ldy #>top
arm:    sta $d012
        stx $0314
        sty $0315
        rts
arm_last:
        lda #120
        ldx #<last
        ldy #>last
        jmp arm
work:   lda $d012
        cmp until
        bcc work
        rts

top:    asl $d019
        inc frames
        lda first
        sta $d001
        lda #100
        ldx chosen
        ldy chosen + 1
        jsr arm
        jmp $ea81
last:   asl $d019
        jsr arm_top
        jmp $ea81

acknowledges_last:
        jsr arm_last
        jsr work
        lda #1
        sta $d019
        jmp $ea81
acknowledges_first:
        inc $d019
        jsr arm_last
        jsr work
        jmp $ea81
asks_last:
        asl $d019
        jsr work
        jsr arm_last
        jmp $ea81
catches_up:
        jsr work
        jsr arm_last
        lda $d012
        cmp #118
        bcs last
        asl $d019
        jmp $ea81
repeats:
        asl $d019
        lda #100
        sta $d012
        lda #<last
        sta $0314
        lda #>last
        sta $0315
        jmp $ea81
; Two handlers on one line, each for every second frame.
even:   ldx #<odd
        ldy #>odd
        bne +
odd:    ldx #<even
        ldy #>even
+       lda #100
        jsr arm
        asl $d019
        jmp $ea81
creeps: asl $d019
        lda until
        sta place
        inc until
        inc until
        inc until
        jsr work
        ldx place
        inx
        stx until
        stx $d012
        jmp $ea81

moves:  lda place
        sta $d001
        jmp last
; One use of the sprite, placed for the next frame.
moves_once:
        asl $d019
        lda place
        eor #$60
        sta place
        sta $d001
        jmp $ea81

; A main loop that moves the sprite by `step_x` and `step_y` on line `until`, and again on line `again` unless that is 0.
roams:  sei
        lda #$1b
        sta $d011
        lda #1
        sta $d015
        lda #0
        sta $d010
        sta $d017
        lda #100
        sta $d000
        lda place
        sta $d001
@frame: lda until
        jsr @move
        lda again
        beq @frame
        jsr @move
        jmp @frame
@move:  cmp $d012
        bne @move
        bit $d011
        bmi @move
        tax
        lda $d000
        clc
        adc step_x
        sta $d000
        lda $d001
        clc
        adc step_y
        sta $d001
-       cpx $d012
        beq -
        rts
step_x: .byte 0
step_y: .byte 0
again:  .byte 0
