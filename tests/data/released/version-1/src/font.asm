        .export copy_font, pointer
        .import __font_RUN__, __font_SIZE__
        .zp pointer, 2

copy_font:
        ldy #<(__font_SIZE__ - 1)
-       lda (pointer),y
        sta __font_RUN__,y
        dey
        bpl -
        rts

        .segment "font"
        .byte 1, 2, 4, 8, 16, 32, 64, 128
