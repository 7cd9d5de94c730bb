; Routines for the statements and expressions that follow a program as it runs.
        .var count
        .var done
        .var never
        * = $1000

; Counts frames. In the ninth it makes a stray store.
counts: sei
        lda #0
        sta count
        sta done
@frame: lda #250
-       cmp $d012
        bne -
-       cmp $d012
        beq -
        jsr tick
        inc count
        lda count
        cmp #9
        bne @frame
        sta $c010
        inc done
        jmp @frame
tick:   rts

; The count is 200 for eight cycles only.
races:  lda #0
        sta count
-       inc count
        jmp -

beep:   lda #$11
        sta $d404
        lda #$10
        sta $d404
        sta $d42b               ; a mirror of $d40b
        sta $e000
        rts

; Sets the volume to the number of the frame.
plays:  sei
        ldx #0
@frame: lda #100
-       cmp $d012
        bne -
-       cmp $d012
        beq -
        inx
        stx $d418
        jmp @frame

bumps:  inc count
        inc count
        rts

stores_x:
        stx count
        rts

pushes: pha
        pla
        rts

; Stores in the RAM under the SID.
under_io:
        lda #$34
        sta $01
        sta $d400
        lda #$37
        sta $01
        rts

; A red bar from line 100 to line 200.
bar:    sei
@frame: lda #100
-       cmp $d012
        bne -
        lda #2
        sta $d020
middle: lda #200
-       cmp $d012
        bne -
        lda #0
        sta $d020
        jsr tick
        jmp bar

; Sprite 0 is used three times, each time with another pointer and colour. Sprite 5 is wide, and stays.
multiplexes:
        sei
        lda #80
        sta $d00a
        sta $d00b
        lda #20
        sta $07fd
        lda #%00100000
        sta $d01d
        lda #%00100001
        sta $d015
@frame: ldx #0
@next:  lda lines,x
-       cmp $d012
        bne -
        clc
        adc #5
        sta $d001
        sta $d000
        stx $d027
        txa
        adc #13
        sta $07f8
        inx
        cpx #3
        bne @next
        beq @frame
lines:  .byte 55, 105, 155
