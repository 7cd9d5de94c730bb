// Each encoding knows some characters beyond ASCII.
        .text "£↑━▒♠@[^_"
        .encoding "screencode_upper"
        .text "£π━▒♠Aa"
        .encoding "petscii_upper"
        .text "£π━▒♠Aa"
