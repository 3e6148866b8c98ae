//! Commutativity, associativity and distribution of integers that wrap.

rules! {
    "commute": "({addi,muli,andi,ori,xori,minsi,minui,maxsi,maxui,eq,ne} x y)"
        => "({addi,muli,andi,ori,xori,minsi,minui,maxsi,maxui,eq,ne} y x)";
    "associate":
        "({addi,muli,andi,ori,xori} ({addi,muli,andi,ori,xori} x y) z)"
        => "({addi,muli,andi,ori,xori} x ({addi,muli,andi,ori,xori} y z))";
    "merge-constants":
        "({addi,muli,andi,ori,xori} ({addi,muli,andi,ori,xori} x A) B)"
        => "({addi,muli,andi,ori,xori} x ({addi,muli,andi,ori,xori} A B))";

    "distribute": "(muli x ({addi,subi} y z))" => "({addi,subi} (muli x y) (muli x z))";
    "factor": "({addi,subi} (muli x y) (muli x z))" => "(muli x ({addi,subi} y z))";
    "merge-multiples": "({addi,subi} (muli x A) (muli x B))" => "(muli x ({addi,subi} A B))";
    "one-more-multiple": "({addi,subi} (muli x A) x)" => "(muli x ({addi,subi} A 1))";

    "subtract-constant": "(subi x A)" => "(addi x (subi 0 A))";
    "add-to-difference": "(addi (subi A x) B)" => "(subi (addi A B) x)";
    "subtract-sum": "(subi x (addi y z))" => "(subi (subi x y) z)";
    "subtract-difference": "(subi x (subi y z))" => "(addi (subi x y) z)";
    "subtract-from-sum": "(subi (addi x y) z)" => "(addi x (subi y z))";
    "add-negation": "({addi,subi} x (subi 0 y))" => "({subi,addi} x y)";
    "multiply-negations": "(muli (subi 0 x) (subi 0 y))" => "(muli x y)";
}
