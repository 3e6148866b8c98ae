//! Integer ops that do nothing, or that undo one another.

rules! {
    "identity": "({addi,subi,shli,shrsi,shrui} x 0)" => "x";
    "identity": "({muli,divui,ceildivui} x 1)" => "x";
    // In an `i1` the constant 1 is -1.
    "identity": "({divsi,ceildivsi,floordivsi} x A)" => "x" if "(andi (eq A 1) (sgt A 0))";
    "annihilator": "({muli,remui} x {0,1})" => "0";
    "annihilator": "(remsi x A)" => "0" if "(andi (eq A 1) (sgt A 0))";
    "negate": "(muli x -1)" => "(subi 0 x)";
    "cancel": "({subi,xori} x x)" => "0";
    "cancel": "({subi,addi,xori} ({addi,subi,xori} x y) y)" => "x";
    "cancel": "(subi x (subi x y))" => "y";
    "cancel": "(subi (subi x y) x)" => "(subi 0 y)";
    "cancel": "(subi (addi x y) (addi x z))" => "(subi y z)";
    "idempotence": "(absi (absi x))" => "(absi x)";
    "absolute-negation": "(absi (subi 0 x))" => "(absi x)";
}
