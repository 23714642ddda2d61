; ModuleID = 'llvm-link'
source_filename = "llvm-link"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@main.Code = internal global [200 x i8] zeroinitializer, align 16
@main.Cells = internal global [576 x i32] zeroinitializer, align 16
@.str = private unnamed_addr constant [4 x i8] c"%u\0A\00", align 1
@interpret.Table = internal unnamed_addr constant [16 x ptr] [ptr blockaddress(@interpret, %16), ptr blockaddress(@interpret, %34), ptr blockaddress(@interpret, %37), ptr blockaddress(@interpret, %40), ptr blockaddress(@interpret, %43), ptr blockaddress(@interpret, %46), ptr blockaddress(@interpret, %49), ptr blockaddress(@interpret, %52), ptr blockaddress(@interpret, %55), ptr blockaddress(@interpret, %58), ptr blockaddress(@interpret, %61), ptr blockaddress(@interpret, %64), ptr blockaddress(@interpret, %67), ptr blockaddress(@interpret, %70), ptr blockaddress(@interpret, %73), ptr blockaddress(@interpret, %93)], align 16
@remember.Known = internal unnamed_addr global [64 x i32] zeroinitializer, align 16

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable
define dso_local noundef i32 @mix(i32 noundef %0, i32 noundef %1) local_unnamed_addr #0 {
  %3 = mul i32 %0, 7
  %4 = add i32 %1, 1
  %5 = xor i32 %4, %3
  ret i32 %5
}

; Function Attrs: nounwind uwtable
define dso_local range(i32 0, 3) i32 @main(i32 noundef %0, ptr noundef readonly captures(none) %1) local_unnamed_addr #1 {
  %3 = icmp eq i32 %0, 3
  br i1 %3, label %4, label %58

4:                                                ; preds = %2
  %5 = getelementptr inbounds nuw i8, ptr %1, i64 8
  %6 = load ptr, ptr %5, align 8, !tbaa !8
  %7 = tail call i64 @strtol(ptr noundef captures(none) %6, ptr noundef null, i32 noundef 10) #5
  %8 = trunc i64 %7 to i32
  %9 = add i32 %8, 1
  br label %15

10:                                               ; preds = %15
  store i8 15, ptr getelementptr inbounds nuw (i8, ptr @main.Code, i64 199), align 1, !tbaa !11
  %11 = getelementptr inbounds nuw i8, ptr %1, i64 16
  %12 = load ptr, ptr %11, align 8, !tbaa !8
  %13 = tail call i64 @strtol(ptr noundef captures(none) %12, ptr noundef null, i32 noundef 10) #5
  %14 = icmp sgt i64 %13, 0
  br i1 %14, label %39, label %36

15:                                               ; preds = %27, %4
  %16 = phi i64 [ 0, %4 ], [ %29, %27 ]
  %17 = trunc i64 %16 to i32
  %18 = mul nuw nsw i32 %17, 7
  %19 = xor i32 %18, %9
  %20 = and i64 %16, 62
  %21 = icmp eq i64 %20, 0
  %22 = select i1 %21, i32 15, i32 5
  %23 = urem i32 %19, %22
  %24 = trunc nuw nsw i32 %23 to i8
  %25 = getelementptr inbounds nuw i8, ptr @main.Code, i64 %16
  store i8 %24, ptr %25, align 2, !tbaa !11
  %26 = icmp eq i64 %16, 198
  br i1 %26, label %10, label %27, !llvm.loop !12

27:                                               ; preds = %15
  %28 = or disjoint i64 %16, 1
  %29 = add nuw nsw i64 %16, 2
  %30 = trunc i64 %28 to i32
  %31 = mul nuw nsw i32 %30, 7
  %32 = xor i32 %31, %9
  %33 = urem i32 %32, 5
  %34 = trunc nuw nsw i32 %33 to i8
  %35 = getelementptr inbounds nuw i8, ptr @main.Code, i64 %28
  store i8 %34, ptr %35, align 1, !tbaa !11
  br label %15

36:                                               ; preds = %48, %10
  %37 = phi i32 [ %8, %10 ], [ %55, %48 ]
  %38 = tail call i32 (ptr, ...) @printf(ptr noundef nonnull dereferenceable(1) @.str, i32 noundef %37)
  br label %58

39:                                               ; preds = %48, %10
  %40 = phi i64 [ %49, %48 ], [ %13, %10 ]
  %41 = phi i32 [ %55, %48 ], [ %8, %10 ]
  %42 = urem i32 %41, 576
  %43 = zext nneg i32 %42 to i64
  %44 = getelementptr inbounds nuw i32, ptr @main.Cells, i64 %43
  store i32 %41, ptr %44, align 4, !tbaa !0
  %45 = tail call i32 @interpret(ptr noundef nonnull @main.Code, i32 noundef %41) #5
  %46 = tail call i32 @blur(ptr noundef nonnull @main.Cells, i64 noundef 24, i64 noundef 24) #5
  %47 = add i32 %46, %45
  br label %51

48:                                               ; preds = %51
  %49 = add nsw i64 %40, -1
  %50 = icmp sgt i64 %40, 1
  br i1 %50, label %39, label %36, !llvm.loop !15

51:                                               ; preds = %51, %39
  %52 = phi i32 [ 0, %39 ], [ %56, %51 ]
  %53 = phi i32 [ %47, %39 ], [ %55, %51 ]
  %54 = tail call i32 @remember(i32 noundef %52, i32 noundef %53, i32 noundef 3) #5
  %55 = add i32 %54, %53
  %56 = add nuw nsw i32 %52, 1
  %57 = icmp eq i32 %56, 200
  br i1 %57, label %48, label %51, !llvm.loop !16

58:                                               ; preds = %36, %2
  %59 = phi i32 [ 0, %36 ], [ 2, %2 ]
  ret i32 %59
}

; Function Attrs: mustprogress nofree nounwind willreturn
declare i64 @strtol(ptr noundef readonly, ptr noundef captures(none), i32 noundef) local_unnamed_addr #2

; Function Attrs: nofree nounwind
declare noundef i32 @printf(ptr noundef readonly captures(none), ...) local_unnamed_addr #3

; Function Attrs: nounwind uwtable
define dso_local i32 @interpret(ptr noundef readonly captures(none) %0, i32 noundef %1) local_unnamed_addr #1 {
  %3 = add i32 %1, 1
  %4 = add i32 %1, 2
  %5 = add i32 %1, 3
  %6 = add i32 %1, 4
  %7 = add i32 %1, 5
  %8 = add i32 %1, 6
  %9 = add i32 %1, 7
  %10 = add i32 %1, 8
  %11 = add i32 %1, 9
  %12 = add i32 %1, 10
  %13 = add i32 %1, 11
  %14 = add i32 %1, 12
  %15 = add i32 %1, 13
  br label %109

16:                                               ; preds = %109
  %17 = mul i32 %111, 5
  %18 = add i32 %17, %112
  br label %19

19:                                               ; preds = %73, %70, %67, %64, %61, %58, %55, %52, %49, %46, %43, %40, %37, %34, %16
  %20 = phi i32 [ %111, %70 ], [ %18, %16 ], [ %111, %34 ], [ %111, %37 ], [ %111, %40 ], [ %111, %43 ], [ %111, %46 ], [ %111, %49 ], [ %111, %52 ], [ %111, %55 ], [ %111, %58 ], [ %111, %61 ], [ %111, %64 ], [ %111, %67 ], [ %111, %73 ]
  %21 = phi i32 [ %112, %70 ], [ %112, %16 ], [ %36, %34 ], [ %112, %37 ], [ %112, %40 ], [ %112, %43 ], [ %112, %46 ], [ %112, %49 ], [ %112, %52 ], [ %112, %55 ], [ %112, %58 ], [ %112, %61 ], [ %112, %64 ], [ %112, %67 ], [ %112, %73 ]
  %22 = phi i32 [ %113, %70 ], [ %113, %16 ], [ %113, %34 ], [ %39, %37 ], [ %113, %40 ], [ %113, %43 ], [ %113, %46 ], [ %113, %49 ], [ %113, %52 ], [ %113, %55 ], [ %113, %58 ], [ %113, %61 ], [ %113, %64 ], [ %113, %67 ], [ %113, %73 ]
  %23 = phi i32 [ %114, %70 ], [ %114, %16 ], [ %114, %34 ], [ %114, %37 ], [ %42, %40 ], [ %114, %43 ], [ %114, %46 ], [ %114, %49 ], [ %114, %52 ], [ %114, %55 ], [ %114, %58 ], [ %114, %61 ], [ %114, %64 ], [ %114, %67 ], [ %114, %73 ]
  %24 = phi i32 [ %115, %70 ], [ %115, %16 ], [ %115, %34 ], [ %115, %37 ], [ %115, %40 ], [ %45, %43 ], [ %115, %46 ], [ %115, %49 ], [ %115, %52 ], [ %115, %55 ], [ %115, %58 ], [ %115, %61 ], [ %115, %64 ], [ %115, %67 ], [ %115, %73 ]
  %25 = phi i32 [ %116, %70 ], [ %116, %16 ], [ %116, %34 ], [ %116, %37 ], [ %116, %40 ], [ %116, %43 ], [ %48, %46 ], [ %116, %49 ], [ %116, %52 ], [ %116, %55 ], [ %116, %58 ], [ %116, %61 ], [ %116, %64 ], [ %116, %67 ], [ %116, %73 ]
  %26 = phi i32 [ %117, %70 ], [ %117, %16 ], [ %117, %34 ], [ %117, %37 ], [ %117, %40 ], [ %117, %43 ], [ %117, %46 ], [ %51, %49 ], [ %117, %52 ], [ %117, %55 ], [ %117, %58 ], [ %117, %61 ], [ %117, %64 ], [ %117, %67 ], [ %117, %73 ]
  %27 = phi i32 [ %118, %70 ], [ %118, %16 ], [ %118, %34 ], [ %118, %37 ], [ %118, %40 ], [ %118, %43 ], [ %118, %46 ], [ %118, %49 ], [ %54, %52 ], [ %118, %55 ], [ %118, %58 ], [ %118, %61 ], [ %118, %64 ], [ %118, %67 ], [ %118, %73 ]
  %28 = phi i32 [ %119, %70 ], [ %119, %16 ], [ %119, %34 ], [ %119, %37 ], [ %119, %40 ], [ %119, %43 ], [ %119, %46 ], [ %119, %49 ], [ %119, %52 ], [ %57, %55 ], [ %119, %58 ], [ %119, %61 ], [ %119, %64 ], [ %119, %67 ], [ %119, %73 ]
  %29 = phi i32 [ %120, %70 ], [ %120, %16 ], [ %120, %34 ], [ %120, %37 ], [ %120, %40 ], [ %120, %43 ], [ %120, %46 ], [ %120, %49 ], [ %120, %52 ], [ %120, %55 ], [ %60, %58 ], [ %120, %61 ], [ %120, %64 ], [ %120, %67 ], [ %120, %73 ]
  %30 = phi i32 [ %121, %70 ], [ %121, %16 ], [ %121, %34 ], [ %121, %37 ], [ %121, %40 ], [ %121, %43 ], [ %121, %46 ], [ %121, %49 ], [ %121, %52 ], [ %121, %55 ], [ %121, %58 ], [ %63, %61 ], [ %121, %64 ], [ %121, %67 ], [ %121, %73 ]
  %31 = phi i32 [ %122, %70 ], [ %122, %16 ], [ %122, %34 ], [ %122, %37 ], [ %122, %40 ], [ %122, %43 ], [ %122, %46 ], [ %122, %49 ], [ %122, %52 ], [ %122, %55 ], [ %122, %58 ], [ %122, %61 ], [ %66, %64 ], [ %122, %67 ], [ %122, %73 ]
  %32 = phi i32 [ %123, %70 ], [ %123, %16 ], [ %123, %34 ], [ %123, %37 ], [ %123, %40 ], [ %123, %43 ], [ %123, %46 ], [ %123, %49 ], [ %123, %52 ], [ %123, %55 ], [ %123, %58 ], [ %123, %61 ], [ %123, %64 ], [ %69, %67 ], [ %74, %73 ]
  %33 = phi i32 [ %72, %70 ], [ %124, %16 ], [ %124, %34 ], [ %124, %37 ], [ %124, %40 ], [ %124, %43 ], [ %124, %46 ], [ %124, %49 ], [ %124, %52 ], [ %124, %55 ], [ %124, %58 ], [ %124, %61 ], [ %124, %64 ], [ %124, %67 ], [ %124, %73 ]
  br label %109

34:                                               ; preds = %109
  %35 = mul i32 %112, 5
  %36 = add i32 %35, %113
  br label %19

37:                                               ; preds = %109
  %38 = mul i32 %113, 5
  %39 = add i32 %38, %114
  br label %19

40:                                               ; preds = %109
  %41 = mul i32 %114, 5
  %42 = add i32 %41, %115
  br label %19

43:                                               ; preds = %109
  %44 = mul i32 %115, 5
  %45 = add i32 %44, %116
  br label %19

46:                                               ; preds = %109
  %47 = mul i32 %116, 5
  %48 = add i32 %47, %117
  br label %19

49:                                               ; preds = %109
  %50 = mul i32 %117, 5
  %51 = add i32 %50, %118
  br label %19

52:                                               ; preds = %109
  %53 = mul i32 %118, 5
  %54 = add i32 %53, %119
  br label %19

55:                                               ; preds = %109
  %56 = mul i32 %119, 5
  %57 = add i32 %56, %120
  br label %19

58:                                               ; preds = %109
  %59 = mul i32 %120, 5
  %60 = add i32 %59, %121
  br label %19

61:                                               ; preds = %109
  %62 = mul i32 %121, 5
  %63 = add i32 %62, %122
  br label %19

64:                                               ; preds = %109
  %65 = mul i32 %122, 5
  %66 = add i32 %65, %123
  br label %19

67:                                               ; preds = %109
  %68 = mul i32 %123, 5
  %69 = add i32 %68, %124
  br label %19

70:                                               ; preds = %109
  %71 = mul i32 %124, 5
  %72 = add i32 %71, %111
  br label %19

73:                                               ; preds = %109, %90
  %74 = phi i32 [ %91, %90 ], [ %123, %109 ]
  %75 = phi i32 [ %92, %90 ], [ 0, %109 ]
  %76 = and i32 %112, 3
  %77 = and i32 %111, 3
  %78 = icmp samesign ult i32 %75, %77
  br i1 %78, label %79, label %19

79:                                               ; preds = %73
  %80 = and i32 %112, 3
  %81 = icmp eq i32 %80, 0
  br i1 %81, label %90, label %82

82:                                               ; preds = %82, %79
  %83 = phi i32 [ %88, %82 ], [ 0, %79 ]
  %84 = phi i32 [ %87, %82 ], [ %74, %79 ]
  %85 = add i32 %83, %124
  %86 = tail call i32 @mix(i32 noundef %85, i32 noundef %75) #5
  %87 = add i32 %86, %84
  %88 = add nuw nsw i32 %83, 1
  %89 = icmp eq i32 %88, %76
  br i1 %89, label %90, label %82, !llvm.loop !17

90:                                               ; preds = %82, %79
  %91 = phi i32 [ %74, %79 ], [ %87, %82 ]
  %92 = add nuw nsw i32 %75, 1
  br label %73, !llvm.loop !18

93:                                               ; preds = %109
  %94 = add i32 %1, 14
  %95 = add i32 %94, %111
  %96 = add i32 %95, %112
  %97 = add i32 %96, %113
  %98 = add i32 %97, %114
  %99 = add i32 %98, %115
  %100 = add i32 %99, %116
  %101 = add i32 %100, %117
  %102 = add i32 %101, %118
  %103 = add i32 %102, %119
  %104 = add i32 %103, %120
  %105 = add i32 %104, %121
  %106 = add i32 %105, %122
  %107 = add i32 %106, %123
  %108 = add i32 %107, %124
  ret i32 %108

109:                                              ; preds = %19, %2
  %110 = phi ptr [ %0, %2 ], [ %128, %19 ]
  %111 = phi i32 [ %1, %2 ], [ %20, %19 ]
  %112 = phi i32 [ %3, %2 ], [ %21, %19 ]
  %113 = phi i32 [ %4, %2 ], [ %22, %19 ]
  %114 = phi i32 [ %5, %2 ], [ %23, %19 ]
  %115 = phi i32 [ %6, %2 ], [ %24, %19 ]
  %116 = phi i32 [ %7, %2 ], [ %25, %19 ]
  %117 = phi i32 [ %8, %2 ], [ %26, %19 ]
  %118 = phi i32 [ %9, %2 ], [ %27, %19 ]
  %119 = phi i32 [ %10, %2 ], [ %28, %19 ]
  %120 = phi i32 [ %11, %2 ], [ %29, %19 ]
  %121 = phi i32 [ %12, %2 ], [ %30, %19 ]
  %122 = phi i32 [ %13, %2 ], [ %31, %19 ]
  %123 = phi i32 [ %14, %2 ], [ %32, %19 ]
  %124 = phi i32 [ %15, %2 ], [ %33, %19 ]
  %125 = load i8, ptr %110, align 1, !tbaa !11
  %126 = zext i8 %125 to i64
  %127 = getelementptr inbounds nuw ptr, ptr @interpret.Table, i64 %126
  %128 = getelementptr inbounds nuw i8, ptr %110, i64 1
  %129 = load ptr, ptr %127, align 8, !tbaa !19
  indirectbr ptr %129, [label %16, label %34, label %37, label %40, label %43, label %46, label %49, label %52, label %55, label %58, label %61, label %64, label %67, label %70, label %73, label %93]
}

; Function Attrs: nounwind uwtable
define dso_local i32 @remember(i32 noundef %0, i32 noundef %1, i32 noundef %2) local_unnamed_addr #1 {
  %4 = and i32 %0, 63
  %5 = zext nneg i32 %4 to i64
  %6 = getelementptr inbounds nuw i32, ptr @remember.Known, i64 %5
  %7 = load i32, ptr %6, align 4, !tbaa !0
  %8 = icmp eq i32 %7, 0
  br i1 %8, label %9, label %13, !prof !20

9:                                                ; preds = %3
  %10 = tail call i32 @mix(i32 noundef %0, i32 noundef %1) #5
  %11 = tail call i32 @mix(i32 noundef %1, i32 noundef %2) #5
  %12 = add i32 %11, %10
  store i32 %12, ptr %6, align 4, !tbaa !0
  br label %13

13:                                               ; preds = %9, %3
  %14 = phi i32 [ %12, %9 ], [ %7, %3 ]
  %15 = xor i32 %1, %0
  %16 = add i32 %2, %15
  %17 = add i32 %16, %14
  ret i32 %17
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: read) uwtable
define dso_local i32 @blur(ptr noundef readonly captures(none) %0, i64 noundef %1, i64 noundef %2) local_unnamed_addr #4 {
  %4 = icmp sgt i64 %2, 18
  br i1 %4, label %5, label %49

5:                                                ; preds = %3
  %6 = icmp sgt i64 %1, 0
  %7 = add nsw i64 %2, -18
  br label %8

8:                                                ; preds = %132, %5
  %9 = phi i64 [ 0, %5 ], [ %133, %132 ]
  %10 = phi i32 [ 0, %5 ], [ %134, %132 ]
  br i1 %6, label %13, label %11

11:                                               ; preds = %8
  %12 = add nuw nsw i64 %9, 1
  br label %132

13:                                               ; preds = %8
  %14 = mul nuw nsw i64 %9, %1
  %15 = add nuw nsw i64 %9, 1
  %16 = mul nuw nsw i64 %15, %1
  %17 = add nuw nsw i64 %9, 2
  %18 = mul nuw nsw i64 %17, %1
  %19 = add nuw nsw i64 %9, 3
  %20 = mul nuw nsw i64 %19, %1
  %21 = add nuw nsw i64 %9, 4
  %22 = mul nuw nsw i64 %21, %1
  %23 = add nuw nsw i64 %9, 5
  %24 = mul nuw nsw i64 %23, %1
  %25 = add nuw nsw i64 %9, 6
  %26 = mul nuw nsw i64 %25, %1
  %27 = add nuw nsw i64 %9, 7
  %28 = mul nuw nsw i64 %27, %1
  %29 = add nuw nsw i64 %9, 8
  %30 = mul nuw nsw i64 %29, %1
  %31 = add nuw nsw i64 %9, 9
  %32 = mul nuw nsw i64 %31, %1
  %33 = add nuw nsw i64 %9, 10
  %34 = mul nuw nsw i64 %33, %1
  %35 = add nuw nsw i64 %9, 11
  %36 = mul nuw nsw i64 %35, %1
  %37 = add nuw nsw i64 %9, 12
  %38 = mul nuw nsw i64 %37, %1
  %39 = add nuw nsw i64 %9, 13
  %40 = mul nuw nsw i64 %39, %1
  %41 = add nuw nsw i64 %9, 14
  %42 = mul nuw nsw i64 %41, %1
  %43 = add nuw nsw i64 %9, 15
  %44 = mul nuw nsw i64 %43, %1
  %45 = add nuw nsw i64 %9, 16
  %46 = mul nuw nsw i64 %45, %1
  %47 = add nuw nsw i64 %9, 17
  %48 = mul nuw nsw i64 %47, %1
  br label %51

49:                                               ; preds = %132, %3
  %50 = phi i32 [ 0, %3 ], [ %134, %132 ]
  ret i32 %50

51:                                               ; preds = %51, %13
  %52 = phi i64 [ %130, %51 ], [ 0, %13 ]
  %53 = phi i32 [ %126, %51 ], [ %10, %13 ]
  %54 = getelementptr i32, ptr %0, i64 %52
  %55 = mul i32 %53, 3
  %56 = getelementptr i32, ptr %54, i64 %14
  %57 = load i32, ptr %56, align 4, !tbaa !0
  %58 = add i32 %57, %55
  %59 = mul i32 %58, 3
  %60 = getelementptr i32, ptr %54, i64 %16
  %61 = load i32, ptr %60, align 4, !tbaa !0
  %62 = add i32 %61, %59
  %63 = mul i32 %62, 3
  %64 = getelementptr i32, ptr %54, i64 %18
  %65 = load i32, ptr %64, align 4, !tbaa !0
  %66 = add i32 %65, %63
  %67 = mul i32 %66, 3
  %68 = getelementptr i32, ptr %54, i64 %20
  %69 = load i32, ptr %68, align 4, !tbaa !0
  %70 = add i32 %69, %67
  %71 = mul i32 %70, 3
  %72 = getelementptr i32, ptr %54, i64 %22
  %73 = load i32, ptr %72, align 4, !tbaa !0
  %74 = add i32 %73, %71
  %75 = mul i32 %74, 3
  %76 = getelementptr i32, ptr %54, i64 %24
  %77 = load i32, ptr %76, align 4, !tbaa !0
  %78 = add i32 %77, %75
  %79 = mul i32 %78, 3
  %80 = getelementptr i32, ptr %54, i64 %26
  %81 = load i32, ptr %80, align 4, !tbaa !0
  %82 = add i32 %81, %79
  %83 = mul i32 %82, 3
  %84 = getelementptr i32, ptr %54, i64 %28
  %85 = load i32, ptr %84, align 4, !tbaa !0
  %86 = add i32 %85, %83
  %87 = mul i32 %86, 3
  %88 = getelementptr i32, ptr %54, i64 %30
  %89 = load i32, ptr %88, align 4, !tbaa !0
  %90 = add i32 %89, %87
  %91 = mul i32 %90, 3
  %92 = getelementptr i32, ptr %54, i64 %32
  %93 = load i32, ptr %92, align 4, !tbaa !0
  %94 = add i32 %93, %91
  %95 = mul i32 %94, 3
  %96 = getelementptr i32, ptr %54, i64 %34
  %97 = load i32, ptr %96, align 4, !tbaa !0
  %98 = add i32 %97, %95
  %99 = mul i32 %98, 3
  %100 = getelementptr i32, ptr %54, i64 %36
  %101 = load i32, ptr %100, align 4, !tbaa !0
  %102 = add i32 %101, %99
  %103 = mul i32 %102, 3
  %104 = getelementptr i32, ptr %54, i64 %38
  %105 = load i32, ptr %104, align 4, !tbaa !0
  %106 = add i32 %105, %103
  %107 = mul i32 %106, 3
  %108 = getelementptr i32, ptr %54, i64 %40
  %109 = load i32, ptr %108, align 4, !tbaa !0
  %110 = add i32 %109, %107
  %111 = mul i32 %110, 3
  %112 = getelementptr i32, ptr %54, i64 %42
  %113 = load i32, ptr %112, align 4, !tbaa !0
  %114 = add i32 %113, %111
  %115 = mul i32 %114, 3
  %116 = getelementptr i32, ptr %54, i64 %44
  %117 = load i32, ptr %116, align 4, !tbaa !0
  %118 = add i32 %117, %115
  %119 = mul i32 %118, 3
  %120 = getelementptr i32, ptr %54, i64 %46
  %121 = load i32, ptr %120, align 4, !tbaa !0
  %122 = add i32 %121, %119
  %123 = mul i32 %122, 3
  %124 = getelementptr i32, ptr %54, i64 %48
  %125 = load i32, ptr %124, align 4, !tbaa !0
  %126 = add i32 %125, %123
  %127 = and i32 %126, 1
  %128 = add nuw nsw i32 %127, 1
  %129 = zext nneg i32 %128 to i64
  %130 = add nuw nsw i64 %52, %129
  %131 = icmp slt i64 %130, %1
  br i1 %131, label %51, label %132, !llvm.loop !21

132:                                              ; preds = %51, %11
  %133 = phi i64 [ %12, %11 ], [ %15, %51 ]
  %134 = phi i32 [ %10, %11 ], [ %126, %51 ]
  %135 = icmp eq i64 %133, %7
  br i1 %135, label %49, label %8, !llvm.loop !22
}

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { mustprogress nofree nounwind willreturn "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nofree nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nofree norecurse nosync nounwind memory(argmem: read) uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { nounwind }

!llvm.errno.tbaa = !{!0}
!llvm.module.flags = !{!4, !5, !6, !7}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"omnipotent char", !3, i64 0}
!3 = !{!"Simple C/C++ TBAA"}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{!9, !9, i64 0}
!9 = !{!"p1 omnipotent char", !10, i64 0}
!10 = !{!"any pointer", !2, i64 0}
!11 = !{!2, !2, i64 0}
!12 = distinct !{!12, !13, !14}
!13 = !{!"llvm.loop.mustprogress"}
!14 = !{!"llvm.loop.peeled.count", i32 1}
!15 = distinct !{!15, !13}
!16 = distinct !{!16, !13}
!17 = distinct !{!17, !13}
!18 = distinct !{!18, !13}
!19 = !{!10, !10, i64 0}
!20 = !{!"branch_weights", !"expected", i32 1, i32 2000}
!21 = distinct !{!21, !13}
!22 = distinct !{!22, !13}
