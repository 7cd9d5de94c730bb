        lda $10
        lda #>$1200+1
