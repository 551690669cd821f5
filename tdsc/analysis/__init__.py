"""Questions to a store: tables for any period or group, differences, and audits."""
