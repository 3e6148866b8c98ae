// Reductions in another order.

func.func @sum(%n: index, %a: memref<?xi32>, %start: i32) -> i32 {
  %s = affine.for %i = 0 to %n iter_args(%t = %start) -> i32 {
    %x = affine.load %a[%i] : memref<?xi32>
    %u = arith.addi %t, %x : i32
    affine.yield %u : i32
  }
  return %s : i32
}

func.func @"sum: by reorder a reduction, reversed"(%n: index, %a: memref<?xi32>, %start: i32) -> i32 {
  %s = affine.for %i = 0 to %n iter_args(%t = %start) -> i32 {
    %x = affine.load %a[symbol(%n) - 1 - %i] : memref<?xi32>
    %u = arith.addi %t, %x : i32
    affine.yield %u : i32
  }
  return %s : i32
}

func.func @"sum: by reorder a reduction, in blocks"(%n: index, %a: memref<?xi32>, %start: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %s = affine.for %b = 0 to %n step 4 iter_args(%t = %start) -> i32 {
    %r = affine.for %i = affine_map<(d) -> (d)>(%b) to min affine_map<(d)[n] -> (d + 4, n)>(%b)[%n] iter_args(%u = %zero) -> i32 {
      %x = affine.load %a[%i] : memref<?xi32>
      %v = arith.addi %u, %x : i32
      affine.yield %v : i32
    }
    %w = arith.addi %t, %r : i32
    affine.yield %w : i32
  }
  return %s : i32
}

func.func @"sum: each block starts at one"(%n: index, %a: memref<?xi32>, %start: i32) -> i32 {
  %zero = arith.constant 1 : i32
  %s = affine.for %b = 0 to %n step 4 iter_args(%t = %start) -> i32 {
    %r = affine.for %i = affine_map<(d) -> (d)>(%b) to min affine_map<(d)[n] -> (d + 4, n)>(%b)[%n] iter_args(%u = %zero) -> i32 {
      %x = affine.load %a[%i] : memref<?xi32>
      %v = arith.addi %u, %x : i32
      affine.yield %v : i32
    }
    %w = arith.addi %t, %r : i32
    affine.yield %w : i32
  }
  return %s : i32
}

func.func @"sum: a summand is missing"(%n: index, %a: memref<?xi32>, %start: i32) -> i32 {
  %s = affine.for %i = 1 to %n iter_args(%t = %start) -> i32 {
    %x = affine.load %a[symbol(%n) - 1 - %i] : memref<?xi32>
    %u = arith.addi %t, %x : i32
    affine.yield %u : i32
  }
  return %s : i32
}

func.func @"sum: half of the summands count twice"(%n: index, %a: memref<?xi32>, %start: i32) -> i32 {
  %s = affine.for %i = 0 to %n iter_args(%t = %start) -> i32 {
    %x = affine.load %a[%i floordiv 2 * 2] : memref<?xi32>
    %u = arith.addi %t, %x : i32
    affine.yield %u : i32
  }
  return %s : i32
}

func.func @"sum: a partial sum is used twice"(%n: index, %a: memref<?xi32>, %start: i32) -> i32 {
  %s = affine.for %i = 0 to %n iter_args(%t = %start) -> i32 {
    %x = affine.load %a[symbol(%n) - 1 - %i] : memref<?xi32>
    %u = arith.addi %t, %x : i32
    affine.yield %u : i32
  }
  %d = arith.addi %s, %s : i32
  return %d : i32
}

func.func @promised(%n: index, %a: memref<?xi32>, %start: i32) -> i32 {
  %s = affine.for %i = 0 to %n iter_args(%t = %start) -> i32 {
    %x = affine.load %a[%i] : memref<?xi32>
    %u = arith.addi %t, %x overflow<nsw> : i32
    affine.yield %u : i32
  }
  return %s : i32
}

func.func @"promised: another order may overflow"(%n: index, %a: memref<?xi32>, %start: i32) -> i32 {
  %s = affine.for %i = 0 to %n iter_args(%t = %start) -> i32 {
    %x = affine.load %a[symbol(%n) - 1 - %i] : memref<?xi32>
    %u = arith.addi %t, %x overflow<nsw> : i32
    affine.yield %u : i32
  }
  return %s : i32
}

func.func @grid(%n: index, %m: index, %a: memref<?x?xi32>, %start: i32) -> i32 {
  %s = affine.for %i = 0 to %n iter_args(%t = %start) -> i32 {
    %r = affine.for %j = 0 to %m iter_args(%u = %t) -> i32 {
      %x = affine.load %a[%i, %j] : memref<?x?xi32>
      %v = arith.addi %u, %x : i32
      affine.yield %v : i32
    }
    affine.yield %r : i32
  }
  return %s : i32
}

func.func @"grid: by reorder a reduction, interchanged"(%n: index, %m: index, %a: memref<?x?xi32>, %start: i32) -> i32 {
  %s = affine.for %j = 0 to %m iter_args(%t = %start) -> i32 {
    %r = affine.for %i = 0 to %n iter_args(%u = %t) -> i32 {
      %x = affine.load %a[%i, %j] : memref<?x?xi32>
      %v = arith.addi %u, %x : i32
      affine.yield %v : i32
    }
    affine.yield %r : i32
  }
  return %s : i32
}

func.func @"grid: one column counts for all"(%n: index, %m: index, %a: memref<?x?xi32>, %start: i32) -> i32 {
  %s = affine.for %j = 0 to %m iter_args(%t = %start) -> i32 {
    %r = affine.for %i = 0 to %n iter_args(%u = %t) -> i32 {
      %x = affine.load %a[%i, 0] : memref<?x?xi32>
      %v = arith.addi %u, %x : i32
      affine.yield %v : i32
    }
    affine.yield %r : i32
  }
  return %s : i32
}

func.func @rounded(%n: index, %f: memref<?xf32>, %start: f32) -> f32 {
  %s = affine.for %i = 0 to %n iter_args(%t = %start) -> f32 {
    %x = affine.load %f[%i] : memref<?xf32>
    %u = arith.addf %t, %x : f32
    affine.yield %u : f32
  }
  return %s : f32
}

func.func @"rounded: another order rounds differently"(%n: index, %f: memref<?xf32>, %start: f32) -> f32 {
  %s = affine.for %i = 0 to %n iter_args(%t = %start) -> f32 {
    %x = affine.load %f[symbol(%n) - 1 - %i] : memref<?xf32>
    %u = arith.addf %t, %x : f32
    affine.yield %u : f32
  }
  return %s : f32
}

func.func @licensed(%n: index, %f: memref<?xf32>, %start: f32) -> f32 {
  %s = affine.for %i = 0 to %n iter_args(%t = %start) -> f32 {
    %x = affine.load %f[%i] : memref<?xf32>
    %u = arith.addf %t, %x fastmath<reassoc> : f32
    affine.yield %u : f32
  }
  return %s : f32
}

func.func @"licensed: by reorder a reduction, reversed"(%n: index, %f: memref<?xf32>, %start: f32) -> f32 {
  %s = affine.for %i = 0 to %n iter_args(%t = %start) -> f32 {
    %x = affine.load %f[symbol(%n) - 1 - %i] : memref<?xf32>
    %u = arith.addf %t, %x : f32
    affine.yield %u : f32
  }
  return %s : f32
}

func.func @"licensed: by reorder a reduction, in blocks"(%n: index, %f: memref<?xf32>, %start: f32) -> f32 {
  %zero = arith.constant -0.0 : f32
  %s = affine.for %b = 0 to %n step 4 iter_args(%t = %start) -> f32 {
    %r = affine.for %i = affine_map<(d) -> (d)>(%b) to min affine_map<(d)[n] -> (d + 4, n)>(%b)[%n] iter_args(%u = %zero) -> f32 {
      %x = affine.load %f[%i] : memref<?xf32>
      %v = arith.addf %u, %x : f32
      affine.yield %v : f32
    }
    %w = arith.addf %t, %r : f32
    affine.yield %w : f32
  }
  return %s : f32
}

func.func @"licensed: a zero loses its sign, so unknown"(%n: index, %f: memref<?xf32>, %start: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %s = affine.for %b = 0 to %n step 4 iter_args(%t = %start) -> f32 {
    %r = affine.for %i = affine_map<(d) -> (d)>(%b) to min affine_map<(d)[n] -> (d + 4, n)>(%b)[%n] iter_args(%u = %zero) -> f32 {
      %x = affine.load %f[%i] : memref<?xf32>
      %v = arith.addf %u, %x : f32
      affine.yield %v : f32
    }
    %w = arith.addf %t, %r : f32
    affine.yield %w : f32
  }
  return %s : f32
}

func.func @"sum: it starts anew on the way"(%n: index, %a: memref<?xi32>, %start: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %s = affine.for %i = 0 to %n iter_args(%t = %start) -> i32 {
    %k = affine.if affine_set<(i) : (i - 9 == 0)>(%i) -> i32 {
      affine.yield %zero : i32
    } else {
      affine.yield %t : i32
    }
    %x = affine.load %a[%i] : memref<?xi32>
    %u = arith.addi %k, %x : i32
    affine.yield %u : i32
  }
  return %s : i32
}

func.func @total(%n: index, %a: memref<?xi32>, %start: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %s = affine.for %i = 0 to %n iter_args(%t = %zero) -> i32 {
    %x = affine.load %a[%i] : memref<?xi32>
    %u = arith.addi %t, %x : i32
    affine.yield %u : i32
  }
  %result = arith.addi %s, %start : i32
  return %result : i32
}

func.func @"total: a loop adds the whole sum nine times"(%n: index, %a: memref<?xi32>, %start: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %s = affine.for %i = 0 to %n iter_args(%t = %zero) -> i32 {
    %x = affine.load %a[symbol(%n) - 1 - %i] : memref<?xi32>
    %u = arith.addi %t, %x : i32
    affine.yield %u : i32
  }
  %d = affine.for %i = 0 to 9 iter_args(%t = %zero) -> i32 {
    %u = arith.addi %t, %s : i32
    affine.yield %u : i32
  }
  %result = arith.addi %d, %start : i32
  return %result : i32
}

func.func @times(%n: index, %x: i32, %start: i32) -> i32 {
  %s = affine.for %i = 0 to %n iter_args(%t = %start) -> i32 {
    %u = arith.addi %t, %x : i32
    affine.yield %u : i32
  }
  %result = arith.addi %s, %start : i32
  return %result : i32
}

func.func @"times: one summand stands for nine"(%n: index, %x: i32, %start: i32) -> i32 {
  %s = affine.for %i = 0 to %n iter_args(%t = %start) -> i32 {
    %r = affine.for %j = 0 to 9 iter_args(%v = %t) -> i32 {
      %u = arith.addi %v, %x : i32
      affine.yield %u : i32
    }
    affine.yield %r : i32
  }
  %result = arith.addi %s, %start : i32
  return %result : i32
}

func.func @numbers(%n: index, %a: memref<?xf32>, %start: f32) -> f32 {
  %s = affine.for %i = 0 to %n iter_args(%t = %start) -> f32 {
    %x = affine.load %a[%i] : memref<?xf32>
    %u = arith.addf %t, %x fastmath<reassoc,nnan> : f32
    affine.yield %u : f32
  }
  return %s : f32
}

func.func @"numbers: an empty sum promises nothing"(%n: index, %a: memref<?xf32>, %start: f32) -> f32 {
  %zero = arith.constant -0.0 : f32
  %s = affine.for %i = 0 to %n iter_args(%t = %start) -> f32 {
    %x = affine.load %a[symbol(%n) - 1 - %i] : memref<?xf32>
    %u = arith.addf %t, %x fastmath<reassoc,nnan> : f32
    affine.yield %u : f32
  }
  %r = arith.addf %s, %zero fastmath<reassoc,nnan> : f32
  return %r : f32
}

func.func @moved(%n: index, %a: memref<?xf32>, %b: memref<?xi32>) {
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xf32>
    affine.store %x, %a[%i] : memref<?xf32>
  }
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xf32>
    %y = arith.bitcast %x : f32 to i32
    affine.store %y, %b[%i] : memref<?xi32>
  }
  return
}

func.func @"moved: adding -0.0 may change the bits of a NaN, so unknown"(%n: index, %a: memref<?xf32>, %b: memref<?xi32>) {
  %zero = arith.constant -0.0 : f32
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xf32>
    %y = arith.addf %x, %zero : f32
    affine.store %y, %a[%i] : memref<?xf32>
  }
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xf32>
    %y = arith.bitcast %x : f32 to i32
    affine.store %y, %b[%i] : memref<?xi32>
  }
  return
}

func.func @pool(%a: tensor<4096xf32>, %n: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %six = arith.constant 6.0 : f32
  %start = arith.constant 0xFF800000 : f32
  %r = affine.for %i = 0 to 4096 iter_args(%best = %start) -> f32 {
    %x = tensor.extract %a[%i] : tensor<4096xf32>
    %raised = arith.maximumf %x, %zero : f32
    %clamped = arith.minimumf %raised, %six : f32
    %next = arith.maximumf %best, %clamped : f32
    affine.yield %next : f32
  }
  return %r : f32
}

func.func @"pool: by reorder a reduction that starts below each clamped value"(%a: tensor<4096xf32>, %n: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %six = arith.constant 6.0 : f32
  %start = arith.constant -1.0 : f32
  %r = affine.for %i = 0 to 4096 iter_args(%best = %start) -> f32 {
    %x = tensor.extract %a[%i] : tensor<4096xf32>
    %raised = arith.maximumf %x, %zero : f32
    %clamped = arith.minimumf %raised, %six : f32
    %next = arith.maximumf %best, %clamped : f32
    affine.yield %next : f32
  }
  return %r : f32
}

func.func @short_pool(%a: tensor<2xf32>, %n: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %six = arith.constant 6.0 : f32
  %start = arith.constant 0xFF800000 : f32
  %r = affine.for %i = 0 to 2 iter_args(%best = %start) -> f32 {
    %x = tensor.extract %a[%i] : tensor<2xf32>
    %raised = arith.maximumf %x, %zero : f32
    %clamped = arith.minimumf %raised, %six : f32
    %next = arith.maximumf %best, %clamped : f32
    affine.yield %next : f32
  }
  return %r : f32
}

func.func @"short_pool: it starts above some clamped values"(%a: tensor<2xf32>, %n: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %six = arith.constant 6.0 : f32
  %start = arith.constant 5.0 : f32
  %r = affine.for %i = 0 to 2 iter_args(%best = %start) -> f32 {
    %x = tensor.extract %a[%i] : tensor<2xf32>
    %raised = arith.maximumf %x, %zero : f32
    %clamped = arith.minimumf %raised, %six : f32
    %next = arith.maximumf %best, %clamped : f32
    affine.yield %next : f32
  }
  return %r : f32
}

func.func @maybe_empty_pool(%a: tensor<4096xf32>, %n: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %six = arith.constant 6.0 : f32
  %start = arith.constant 0xFF800000 : f32
  %r = affine.for %i = 0 to %n iter_args(%best = %start) -> f32 {
    %x = tensor.extract %a[%i] : tensor<4096xf32>
    %raised = arith.maximumf %x, %zero : f32
    %clamped = arith.minimumf %raised, %six : f32
    %next = arith.maximumf %best, %clamped : f32
    affine.yield %next : f32
  }
  return %r : f32
}

func.func @"maybe_empty_pool: no value absorbs the start"(%a: tensor<4096xf32>, %n: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %six = arith.constant 6.0 : f32
  %start = arith.constant -1.0 : f32
  %r = affine.for %i = 0 to %n iter_args(%best = %start) -> f32 {
    %x = tensor.extract %a[%i] : tensor<4096xf32>
    %raised = arith.maximumf %x, %zero : f32
    %clamped = arith.minimumf %raised, %six : f32
    %next = arith.maximumf %best, %clamped : f32
    affine.yield %next : f32
  }
  return %r : f32
}
