//! Products, quotients and remainders by powers of two, as shifts and masks.

rules! {
    "double": "(addi x x)" => "(muli x 2)";
    "multiply-to-shift": "(muli x A)" => "(shli x (cttz A))" if "(eq (ctpop A) 1)";
    "shift-to-multiply": "(shli x A)" => "(muli x (shli 1 A))" if "(ult A (ctpop -1))";
    "divide-to-shift": "(divui x A)" => "(shrui x (cttz A))" if "(eq (ctpop A) 1)";
    "divide-to-shift": "(floordivsi x A)" => "(shrsi x (cttz A))"
        if "(andi (eq (ctpop A) 1) (sgt A 0))";
    "remainder-to-mask": "(remui x A)" => "(andi x (subi A 1))" if "(eq (ctpop A) 1)";
    "remainder-to-mask": "(mod x A)" => "(andi x (subi A 1))"
        if "(andi (eq (ctpop A) 1) (sgt A 0))";
    "remainder": "(subi x (muli ({divsi,divui} x A) A))" => "({remsi,remui} x A)" if "(sgt A 0)";

    // `(ctpop -1)` is the width.
    "merge-shifts": "({shli,shrui,shrsi} ({shli,shrui,shrsi} x A) B)"
        => "({shli,shrui,shrsi} x (addi A B))"
        if "(andi (ult A (ctpop -1)) (ult B (subi (ctpop -1) A)))";
    "shifts-to-mask": "({shli,shrui} ({shrui,shli} x A) A)" => "(andi x ({shli,shrui} -1 A))"
        if "(ult A (ctpop -1))";
}
