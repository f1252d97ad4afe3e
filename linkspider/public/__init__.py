"""The types that programs and plugins use. Import them from `linkspider` itself."""
