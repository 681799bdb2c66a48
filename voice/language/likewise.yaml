# Before another target for the last command.
say: "(do (the same [thing]|that|likewise) [again] (with|for|to|on)|[the] same [thing] [again] (with|for)|likewise (with|for))"
