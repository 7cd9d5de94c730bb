// An imported file has the root's names, wherever it is imported, and #importonce holds for all of a file.
        .namespace inner {
#import "once.inc"
        }
#import "once.inc"
        .word shared
