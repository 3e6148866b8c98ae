//! The least and the greatest of integers.

rules! {
    "select-to-extremum": "(select ({slt,sgt,ult,ugt} x y) x y)" => "({minsi,maxsi,minui,maxui} x y)";
    "select-to-absolute": "(select (slt x 0) (subi 0 x) x)" => "(absi x)";
    "idempotence": "({minsi,maxsi,minui,maxui} x x)" => "x";
    "idempotence": "({minsi,maxsi,minui,maxui} x ({minsi,maxsi,minui,maxui} x y))"
        => "({minsi,maxsi,minui,maxui} x y)";
    "identity": "({minsi,maxsi,minui,maxui} x {max,min,-1,0})" => "x";
    "annihilator": "({minsi,maxsi,minui,maxui} x {min,max,0,-1})" => "{min,max,0,-1}";
    "absorption": "({minsi,maxsi,minui,maxui} x ({maxsi,minsi,maxui,minui} x y))" => "x";
    "associate": "({minsi,maxsi,minui,maxui} ({minsi,maxsi,minui,maxui} x y) z)"
        => "({minsi,maxsi,minui,maxui} x ({minsi,maxsi,minui,maxui} y z))";
    "empty-clamp": "({minsi,maxsi,minui,maxui} ({maxsi,minsi,maxui,minui} x A) B)" => "B"
        if "({sle,sge,ule,uge} B A)";
    "extremum-bound": "({sle,sge,ule,uge} ({minsi,maxsi,minui,maxui} x y) x)" => "true";
}
