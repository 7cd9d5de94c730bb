; A made name has only the letters of a written one.
.ident("again`1"):
        rts
