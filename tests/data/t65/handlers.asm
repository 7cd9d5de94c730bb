; Interrupt handlers, sound and unsound. A test puts one in a vector, and starts the program that suits it.
        * = $c000
count = $fb
saved = $fc

direct: sei
        lda #$35
        sta $01
kernal: lda #0
        sta count
        lda #1
        ldx #2
        ldy #3
        clc
        cli
-       jmp -

decimal:
        lda #0
        sta count
        sed
        cli
-       jmp -

timed_nmi:
        lda #$10
        sta $dd04
        sta $dd05
        lda #$81
        sta $dd0d
        lda #$11
        sta $dd0e
        jmp kernal

loses_y:
        ldy #7
        bit $dc0d
        rti
swaps:  bit $dc0d
        pla
        tax
        pla
        tay
        pla
        rti
nmi_loses_a:
        lda $dd0d
        rti
nmi_saves:
        pha
        lda $dd0d
        pla
        rti
saves_in_memory:
        sta saved
        stx @x + 1
        tya
        sta saved + 1
        lda $dc0d
        ldy saved + 1
@x:     ldx #0
        lda saved
        rti

adds:   lda count
        adc #1
        sta count
        jmp $ea31
adds_twice:
        lda count
        adc #1
        asl
        lda #0
        adc #2
        sta count
        jmp $ea31
adds_after_clc:
        lda count
        clc
        adc #1
        sta count
        jmp $ea31
adds_after_cld:
        cld
        jmp adds_after_clc
adds_after_cmp:
        lda count
        cmp #255
        adc #1
        sta count
        jmp $ea31
branches:
        bcs +
        inc count
+       jmp $ea31
indexes:
        lda #0
        sta $0400,y
        jmp $ea31
counts_in_y:
        iny
        sty count
        jmp $ea31
colours:
        sty $d020
        jmp $ea31
masks_carry:
        lda count
        rol
        rol
        rol
        and #3
        sta count
        jmp $ea31
passes_time:
        cpy #$c9
        beq +
+       cmp (count),y
        bit $ea
        jmp $ea31

; A stable raster: the second handler takes the stack pointer from the first, which waits for it.
stable: sei
        lda #$7f
        sta $dc0d
        lda #$1b
        sta $d011
        lda #1
        sta $d01a
        jsr arm
        jmp direct
arm:    lda #20
        sta $d012
        lda #<first
        sta $fffe
        lda #>first
        sta $ffff
        asl $d019
        rts
first:  pha
        stx saved
        lda #<second
        sta $fffe
        lda #>second
        sta $ffff
        inc $d012
        asl $d019
        tsx
        cli
        .fill 40, $ea
second: txs
        inc count
        jsr arm
        ldx saved
        pla
        rti
