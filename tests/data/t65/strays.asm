; Stores that reach code and variables, on purpose and by mistake.
        .zp pointer, 2
        .zp table, 4
        .zp other, 4
        * = $c000
buffer: .fill 4, 0
victim: lda #1
        nop
        nop
        rts

fills:  lda #$ea                ; X bytes of `buffer`
-       sta buffer - 1,x
        dex
        bne -
        jmp victim

fills_by_pointer:               ; Y bytes
        lda #<buffer
        sta pointer
        lda #>buffer
        sta pointer + 1
        lda #$ea
-       dey
        sta (pointer),y
        bne -
        jmp victim

overshoots:
        lda #$a2
        sta buffer + 4
        jmp victim

patches:
        lda #$a2
        sta victim
        inc victim + 1
        lda #$60
        ldx #2
        sta victim,x
        jmp victim

aim:    lda #<victim
        sta pointer
        lda #>victim
        sta pointer + 1
        rts
plants: jsr aim
        ldy #2
        lda #$60
        sta (pointer),y
        jmp victim

overlay:
        .byte $a2, 5, $e8, $8a, $60
overlays:
        jsr aim
        ldy #4
-       lda overlay,y
        sta (pointer),y
        dey
        bpl -
        jmp victim

sets:   lda #5
        sta table,x
        rts
clears_all:
        lda #0
        ldx #2
-       sta $00,x
        inx
        bne -
        rts
alias = table + 1
by_alias:
        sta alias
        rts

; The linker puts `pointer` at these addresses.
player: .byte $a9, 0, $85, $fb, $85, $fc, $60
sets_all:
        lda #1
        sta pointer
        sta pointer + 1
        ldx #3
-       sta table,x
        sta other,x
        dex
        bpl -
        rts

.macro set_high word
        sta word + 1
.endmacro
by_macro:
        set_high table
        rts
