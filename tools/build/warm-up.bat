@echo off
echo warm > WARM.TXT
type WARM.TXT
