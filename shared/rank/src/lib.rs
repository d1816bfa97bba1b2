//! RankNet, calibration, cut-off, reasons and metrics.
