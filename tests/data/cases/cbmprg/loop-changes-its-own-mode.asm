; The second round is read in the mode that the first left.
*=$1000
        repeat 2
        lda $10
        zpopt off
        endrepeat
