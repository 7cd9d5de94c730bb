; A little of everything that a test may mistake for something else.
lives = $03
score = $0340
border = $d020
SPEED = 4
NONE = 0
IDLE = 0
FALLING = 1
DEBUG = 0
WIDTH = 320
up = 0                          ; the program's own headings
down = 1

        * = $c000
reset:  lda #0
        sta lives
        sta score
        sta border
        sta $d021
        tax
        clc
        rts
prints: lda #'A'
        jmp $ffd2
draw:   rts
        * = $c100
table:  .byte 1, 2, 3, 4
table_end:
