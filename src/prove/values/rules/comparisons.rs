//! One comparison of integers.

rules! {
    "mirror": "({slt,sle,sgt,sge,ult,ule,ugt,uge} x y)" => "({sgt,sge,slt,sle,ugt,uge,ult,ule} y x)";
    "negate-comparison": "(not ({eq,ne,slt,sle,ult,ule} x y))" => "({ne,eq,sge,sgt,uge,ugt} x y)";
    "reflexive": "({eq,sle,ule} x x)" => "true";
    "irreflexive": "({ne,slt,ult} x x)" => "false";
    "extreme": "({sle,sge,ule,uge} x {max,min,-1,0})" => "true";
    "extreme": "({sgt,slt,ugt,ult} x {max,min,-1,0})" => "false";
    "next-to-extreme": "({ult,ugt} x {1,0})" => "({eq,ne} x 0)";

    // The rules on ranges know only the strict forms.
    "strict": "({sle,ule} x A)" => "({slt,ult} x (addi A 1))" if "(ne A {max,-1})";
    "strict": "({sge,uge} x A)" => "({sgt,ugt} x (subi A 1))" if "(ne A {min,0})";

    "opposites": "(andi ({eq,slt,ult} x y) ({ne,sge,uge} x y))" => "false";
    "opposites": "(ori ({eq,slt,ult} x y) ({ne,sge,uge} x y))" => "true";
    "asymmetric": "(andi ({slt,ult} x y) ({slt,ult} y x))" => "false";
    "antisymmetric": "(andi ({sle,ule} x y) ({sle,ule} y x))" => "(eq x y)";
    "less-or-equal": "(ori ({slt,ult} x y) (eq x y))" => "({sle,ule} x y)";

    "compare-difference": "({eq,ne,eq,ne} ({subi,subi,xori,xori} x y) 0)" => "({eq,ne,eq,ne} x y)";
    "compare-sums": "({eq,ne} (addi x y) (addi x z))" => "({eq,ne} y z)";
    "compare-offset": "({eq,ne} (addi x A) B)" => "({eq,ne} x (subi B A))";
}
