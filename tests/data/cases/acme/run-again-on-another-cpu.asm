; A word is a mnemonic or a label by the CPU of each run.
* = $1000
!macro save { phx }
!cpu 65c02 { +save }
+save
!word phx
