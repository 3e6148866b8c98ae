//! Boolean algebra. It holds bit by bit, so it serves every width and not `i1` alone.

rules! {
    "identity": "({andi,ori,xori} x {-1,0,0})" => "x";
    "annihilator": "({andi,ori} x {0,-1})" => "{0,-1}";
    "idempotence": "({andi,ori} x x)" => "x";
    "idempotence": "({andi,ori} x ({andi,ori} x y))" => "({andi,ori} x y)";
    "double-negation": "(not (not x))" => "x";
    "contradiction": "(andi x (not x))" => "0";
    "tautology": "(ori x (not x))" => "-1";
    "absorption": "({andi,ori} x ({ori,andi} x y))" => "x";
    "absorption": "({andi,ori} x ({ori,andi} (not x) y))" => "({andi,ori} x y)";
    "de-morgan": "(not ({andi,ori} x y))" => "({ori,andi} (not x) (not y))";
    "de-morgan": "({ori,andi} (not x) (not y))" => "(not ({andi,ori} x y))";
    "factor": "({ori,andi,xori} ({andi,ori,andi} x y) ({andi,ori,andi} x z))"
        => "({andi,ori,andi} x ({ori,andi,xori} y z))";
    "exclusive-or": "(ori (andi x (not y)) (andi (not x) y))" => "(xori x y)";
    "exclusive-or": "(andi (ori x y) (not (andi x y)))" => "(xori x y)";
    "compare-boolean": "({eq,ne} x {true,false})" => "x";
    "compare-boolean": "({eq,ne} x {false,true})" => "(not x)";
}
