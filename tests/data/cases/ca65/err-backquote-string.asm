; The backquote is no quote.
        .byte `4142`
