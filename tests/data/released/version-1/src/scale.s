        .export scale
        .import table
        .code
.proc scale
        asl a
        ldx #.hibyte(table + 256)
        rts
.endproc
