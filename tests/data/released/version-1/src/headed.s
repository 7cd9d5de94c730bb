; With no configuration, ca65's segments LOADADDR and CODE are placed as ld65 would place them.
        .segment "LOADADDR"
        .word $c000
        .code
start:  inc count
        jmp start
        .bss
count:  .res 1
