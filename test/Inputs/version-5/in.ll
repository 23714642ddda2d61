; ModuleID = 'f.c'
source_filename = "f.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: nounwind uwtable
define dso_local i64 @total(ptr noundef %0, ptr noundef readonly captures(none) %1, i64 noundef %2) local_unnamed_addr #0 {
  %4 = mul nsw i64 %2, 77
  %5 = load i32, ptr %1, align 4, !tbaa !4
  %6 = icmp eq i32 %5, 0
  br i1 %6, label %40, label %7

7:                                                ; preds = %3
  %8 = getelementptr inbounds nuw i8, ptr %0, i64 8
  br label %9

9:                                                ; preds = %7, %32
  %10 = phi i32 [ %5, %7 ], [ %36, %32 ]
  %11 = phi i64 [ %2, %7 ], [ %13, %32 ]
  %12 = phi i64 [ 0, %7 ], [ %34, %32 ]
  %13 = add nsw i64 %11, -1
  %14 = icmp eq i64 %11, 0
  br i1 %14, label %15, label %18

15:                                               ; preds = %9, %32
  %16 = phi i64 [ %34, %32 ], [ %12, %9 ]
  %17 = icmp eq i64 %16, 12345
  br i1 %17, label %38, label %40

18:                                               ; preds = %9
  %19 = srem i32 %10, 50
  %20 = icmp eq i32 %19, 0
  br i1 %20, label %29, label %21

21:                                               ; preds = %18
  %22 = srem i32 %10, 64
  %23 = sext i32 %22 to i64
  %24 = getelementptr inbounds i32, ptr %8, i64 %23
  %25 = load i32, ptr %24, align 4, !tbaa !4
  %26 = sext i32 %25 to i64
  %27 = add nsw i64 %12, %26
  %28 = sext i32 %10 to i64
  br label %32

29:                                               ; preds = %18
  %30 = sext i32 %10 to i64
  %31 = xor i64 %12, %30
  br label %32

32:                                               ; preds = %21, %29
  %33 = phi i64 [ %28, %21 ], [ %30, %29 ]
  %34 = phi i64 [ %27, %21 ], [ %31, %29 ]
  %35 = getelementptr inbounds i32, ptr %1, i64 %33
  %36 = load i32, ptr %35, align 4, !tbaa !4
  %37 = icmp eq i32 %36, 0
  br i1 %37, label %15, label %9, !llvm.loop !8

38:                                               ; preds = %15
  store i64 %4, ptr %0, align 8, !tbaa !10
  %39 = getelementptr inbounds nuw i8, ptr %0, i64 8
  tail call void @note(ptr noundef nonnull %39) #2
  br label %40

40:                                               ; preds = %3, %38, %15
  %41 = phi i64 [ %16, %15 ], [ 12345, %38 ], [ 0, %3 ]
  ret i64 %41
}

declare void @note(ptr noundef) local_unnamed_addr #1

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.errno.tbaa = !{!4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C/C++ TBAA"}
!8 = distinct !{!8, !9}
!9 = !{!"llvm.loop.mustprogress"}
!10 = !{!11, !12, i64 0}
!11 = !{!"Table", !12, i64 0, !6, i64 8}
!12 = !{!"long", !6, i64 0}
