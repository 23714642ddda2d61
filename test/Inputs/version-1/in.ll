source_filename = "llvm-link"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: nounwind uwtable
define dso_local void @stir(ptr noundef captures(none) %0, i32 noundef %1) local_unnamed_addr #0 {
  %3 = getelementptr inbounds nuw i8, ptr %0, i64 76
  %4 = load i32, ptr %3, align 4, !tbaa !0
  %5 = icmp sgt i32 %1, 0
  br i1 %5, label %6, label %105

6:                                                ; preds = %2
  %7 = getelementptr inbounds nuw i8, ptr %0, i64 72
  %8 = load i32, ptr %7, align 4, !tbaa !0
  %9 = getelementptr inbounds nuw i8, ptr %0, i64 68
  %10 = load i32, ptr %9, align 4, !tbaa !0
  %11 = getelementptr inbounds nuw i8, ptr %0, i64 64
  %12 = load i32, ptr %11, align 4, !tbaa !0
  %13 = getelementptr inbounds nuw i8, ptr %0, i64 60
  %14 = load i32, ptr %13, align 4, !tbaa !0
  %15 = getelementptr inbounds nuw i8, ptr %0, i64 56
  %16 = load i32, ptr %15, align 4, !tbaa !0
  %17 = getelementptr inbounds nuw i8, ptr %0, i64 52
  %18 = load i32, ptr %17, align 4, !tbaa !0
  %19 = getelementptr inbounds nuw i8, ptr %0, i64 48
  %20 = load i32, ptr %19, align 4, !tbaa !0
  %21 = getelementptr inbounds nuw i8, ptr %0, i64 44
  %22 = load i32, ptr %21, align 4, !tbaa !0
  %23 = getelementptr inbounds nuw i8, ptr %0, i64 40
  %24 = load i32, ptr %23, align 4, !tbaa !0
  %25 = getelementptr inbounds nuw i8, ptr %0, i64 36
  %26 = load i32, ptr %25, align 4, !tbaa !0
  %27 = getelementptr inbounds nuw i8, ptr %0, i64 32
  %28 = load i32, ptr %27, align 4, !tbaa !0
  %29 = getelementptr inbounds nuw i8, ptr %0, i64 28
  %30 = load i32, ptr %29, align 4, !tbaa !0
  %31 = getelementptr inbounds nuw i8, ptr %0, i64 24
  %32 = load i32, ptr %31, align 4, !tbaa !0
  %33 = getelementptr inbounds nuw i8, ptr %0, i64 20
  %34 = load i32, ptr %33, align 4, !tbaa !0
  %35 = getelementptr inbounds nuw i8, ptr %0, i64 16
  %36 = load i32, ptr %35, align 4, !tbaa !0
  %37 = getelementptr inbounds nuw i8, ptr %0, i64 12
  %38 = load i32, ptr %37, align 4, !tbaa !0
  %39 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %40 = load i32, ptr %39, align 4, !tbaa !0
  %41 = getelementptr inbounds nuw i8, ptr %0, i64 4
  %42 = load i32, ptr %41, align 4, !tbaa !0
  br label %43

43:                                               ; preds = %43, %6
  %44 = phi i32 [ %4, %6 ], [ %102, %43 ]
  %45 = phi i32 [ %8, %6 ], [ %100, %43 ]
  %46 = phi i32 [ %10, %6 ], [ %98, %43 ]
  %47 = phi i32 [ %12, %6 ], [ %96, %43 ]
  %48 = phi i32 [ %14, %6 ], [ %94, %43 ]
  %49 = phi i32 [ %16, %6 ], [ %92, %43 ]
  %50 = phi i32 [ %18, %6 ], [ %90, %43 ]
  %51 = phi i32 [ %20, %6 ], [ %88, %43 ]
  %52 = phi i32 [ %22, %6 ], [ %86, %43 ]
  %53 = phi i32 [ %24, %6 ], [ %84, %43 ]
  %54 = phi i32 [ %26, %6 ], [ %82, %43 ]
  %55 = phi i32 [ %28, %6 ], [ %80, %43 ]
  %56 = phi i32 [ %30, %6 ], [ %78, %43 ]
  %57 = phi i32 [ %32, %6 ], [ %76, %43 ]
  %58 = phi i32 [ %34, %6 ], [ %74, %43 ]
  %59 = phi i32 [ %36, %6 ], [ %72, %43 ]
  %60 = phi i32 [ %38, %6 ], [ %70, %43 ]
  %61 = phi i32 [ %40, %6 ], [ %68, %43 ]
  %62 = phi i32 [ %42, %6 ], [ %66, %43 ]
  %63 = phi i32 [ %1, %6 ], [ %103, %43 ]
  %64 = tail call i32 @step(i32 noundef %44) #3
  %65 = xor i32 %56, %64
  %66 = add i32 %62, %65
  %67 = xor i32 %49, %66
  %68 = add i32 %61, %67
  %69 = xor i32 %66, %68
  %70 = add i32 %60, %69
  %71 = xor i32 %55, %70
  %72 = add i32 %59, %71
  %73 = xor i32 %48, %72
  %74 = add i32 %58, %73
  %75 = xor i32 %68, %74
  %76 = add i32 %57, %75
  %77 = xor i32 %54, %76
  %78 = add i32 %56, %77
  %79 = xor i32 %47, %78
  %80 = add i32 %55, %79
  %81 = xor i32 %70, %80
  %82 = add i32 %54, %81
  %83 = xor i32 %53, %82
  %84 = add i32 %53, %83
  %85 = xor i32 %46, %84
  %86 = add i32 %52, %85
  %87 = xor i32 %72, %86
  %88 = add i32 %51, %87
  %89 = xor i32 %86, %88
  %90 = add i32 %50, %89
  %91 = xor i32 %45, %90
  %92 = add i32 %49, %91
  %93 = xor i32 %74, %92
  %94 = add i32 %48, %93
  %95 = xor i32 %88, %94
  %96 = add i32 %47, %95
  %97 = xor i32 %44, %96
  %98 = add i32 %46, %97
  %99 = xor i32 %76, %98
  %100 = add i32 %45, %99
  %101 = xor i32 %90, %100
  %102 = add i32 %44, %101
  %103 = add nsw i32 %63, -1
  %104 = icmp samesign ugt i32 %63, 1
  br i1 %104, label %43, label %105, !llvm.loop !8

105:                                              ; preds = %43, %2
  %106 = phi i32 [ %4, %2 ], [ %102, %43 ]
  store i32 %106, ptr %0, align 4, !tbaa !0
  ret void
}

declare i32 @step(i32 noundef) local_unnamed_addr #1

; Function Attrs: nounwind uwtable
define dso_local range(i32 -2147483647, -2147483648) i32 @first(ptr noundef %0) local_unnamed_addr #0 {
  %2 = tail call fastcc i32 @crowded(ptr noundef %0)
  %3 = add nsw i32 %2, 1
  ret i32 %3
}

; Function Attrs: noinline nounwind uwtable
define internal fastcc i32 @crowded(ptr noundef %0) unnamed_addr #2 {
  %2 = load volatile i32, ptr %0, align 4, !tbaa !0
  %3 = load volatile i32, ptr %0, align 4, !tbaa !0
  %4 = load volatile i32, ptr %0, align 4, !tbaa !0
  %5 = load volatile i32, ptr %0, align 4, !tbaa !0
  %6 = load volatile i32, ptr %0, align 4, !tbaa !0
  %7 = load volatile i32, ptr %0, align 4, !tbaa !0
  %8 = load volatile i32, ptr %0, align 4, !tbaa !0
  %9 = load volatile i32, ptr %0, align 4, !tbaa !0
  %10 = load volatile i32, ptr %0, align 4, !tbaa !0
  %11 = load volatile i32, ptr %0, align 4, !tbaa !0
  %12 = load volatile i32, ptr %0, align 4, !tbaa !0
  %13 = load volatile i32, ptr %0, align 4, !tbaa !0
  %14 = load volatile i32, ptr %0, align 4, !tbaa !0
  %15 = icmp eq i32 %14, 1
  br i1 %15, label %16, label %17

16:                                               ; preds = %1
  tail call void @opaque() #3
  br label %17

17:                                               ; preds = %16, %1
  %18 = load volatile i32, ptr %0, align 4, !tbaa !0
  %19 = load volatile i32, ptr %0, align 4, !tbaa !0
  %20 = mul nsw i32 %19, %2
  %21 = add nsw i32 %20, %3
  %22 = load volatile i32, ptr %0, align 4, !tbaa !0
  %23 = mul nsw i32 %22, %21
  %24 = add nsw i32 %23, %4
  %25 = load volatile i32, ptr %0, align 4, !tbaa !0
  %26 = mul nsw i32 %25, %24
  %27 = add nsw i32 %26, %5
  %28 = load volatile i32, ptr %0, align 4, !tbaa !0
  %29 = mul nsw i32 %28, %27
  %30 = add nsw i32 %29, %6
  %31 = load volatile i32, ptr %0, align 4, !tbaa !0
  %32 = mul nsw i32 %31, %30
  %33 = add nsw i32 %32, %7
  %34 = load volatile i32, ptr %0, align 4, !tbaa !0
  %35 = mul nsw i32 %34, %33
  %36 = add nsw i32 %35, %8
  %37 = load volatile i32, ptr %0, align 4, !tbaa !0
  %38 = mul nsw i32 %37, %36
  %39 = add nsw i32 %38, %9
  %40 = load volatile i32, ptr %0, align 4, !tbaa !0
  %41 = mul nsw i32 %40, %39
  %42 = add nsw i32 %41, %10
  %43 = load volatile i32, ptr %0, align 4, !tbaa !0
  %44 = mul nsw i32 %43, %42
  %45 = add nsw i32 %44, %11
  %46 = load volatile i32, ptr %0, align 4, !tbaa !0
  %47 = mul nsw i32 %46, %45
  %48 = add nsw i32 %47, %12
  %49 = load volatile i32, ptr %0, align 4, !tbaa !0
  %50 = mul nsw i32 %49, %48
  %51 = add nsw i32 %50, %13
  ret i32 %51
}

declare void @opaque() local_unnamed_addr #1

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { noinline nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nounwind }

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
!8 = distinct !{!8, !9}
!9 = !{!"llvm.loop.mustprogress"}
