; A module with data and declarations but no function to compile.

@table = constant [3 x i32] [i32 1, i32 2, i32 3]
@counter = global i32 0

declare void @elsewhere()
